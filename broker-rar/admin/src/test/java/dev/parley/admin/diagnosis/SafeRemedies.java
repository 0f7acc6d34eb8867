package dev.parley.admin.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;

/**
 * The rule that nothing which a finding offers to paste can lose work or break atomicity. Every finding that a test
 * sees is checked, so a new statement or command fails until it has been judged and listed here.
 */
final class SafeRemedies {

    private static final Pattern STATEMENT = Pattern.compile(String.join(
            "|",
            "ALTER DATABASE CURRENT SET ENABLE_BROKER",
            "ALTER (QUEUE|DATABASE) .*\\bMAX_(MESSAGES|BYTES) = .*",
            "ALTER QUEUE .* WITH STATUS = ON",
            "ALTER QUEUE .* WITH ACTIVATION \\((STATUS = ON|MAX_QUEUE_READERS = 1|, )+\\)",
            "ALTER SERVICE .* \\(ADD CONTRACT .*\\)",
            "ALTER ROUTE .* WITH LIFETIME = \\d+",
            "ALTER ENDPOINT .* STATE = STARTED",
            "ALTER CERTIFICATE .* WITH ACTIVE FOR BEGIN_DIALOG = ON",
            "CREATE (ROUTE|SERVICE) .*",
            "GRANT CONNECT ON ENDPOINT::.*"));

    private static final Pattern COMMAND =
            Pattern.compile("java -jar parley-cli.jar (retry .*|replay .* --cause \\w+|end-dialogs .* --dry-run)");

    /** A destructive step may be named in words, but not written out with its arguments. */
    private static final Pattern WRITTEN_OUT = Pattern.compile("pg_terminate_backend\\((pid|\\d)|END CONVERSATION '"
            + "|(COMMIT|ROLLBACK) PREPARED '|(force-branch|forget-branch|end-dialogs|end-parked|skip|unlock)"
            + " (--|\\p{XDigit}{8}-|-?\\d+:)");

    private SafeRemedies() {}

    static List<Finding> checked(List<Finding> findings) {
        assertThat(findings).allSatisfy(finding -> {
            assertThat(finding.cause()).doesNotContainPattern(WRITTEN_OUT);
            switch (finding.remedyForm()) {
                case STATEMENT -> assertThat(finding.remedy()).matches(STATEMENT);
                case COMMAND -> assertThat(finding.remedy()).matches(COMMAND);
                case ADVICE -> assertThat(finding.remedy()).doesNotContainPattern(WRITTEN_OUT);
                default -> throw new AssertionError("No remedy of this form is known to be safe: " + finding);
            }
        });
        return findings;
    }
}
