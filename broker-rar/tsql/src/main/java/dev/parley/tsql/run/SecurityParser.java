package dev.parley.tsql.run;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.deploy.ScriptClassifier;
import dev.parley.tsql.security.KeyParser;
import dev.parley.tsql.security.PermissionParser;
import dev.parley.tsql.security.PrincipalParser;
import dev.parley.tsql.security.RoutingParser;
import dev.parley.tsql.security.SecurityStatement;
import dev.parley.tsql.syntax.Keywords;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the statements on routing and security. One that Parley cannot honour is refused, also in a deployment. */
final class SecurityParser {

    private static final String NO_ROLES =
            "Parley has users and logins, and no role but public. Grant permissions to each user.";
    private static final String NO_KEYS =
            "Parley's keys are the master key and those of certificates. Remove the statement.";
    private static final String NO_KEY_BACKUP =
            "the master key is in every backup of the store, and the key file takes the place of the service master key. Copy that file.";

    private static final Set<String> ROLES = Keywords.of("ROLE APPLICATION CREDENTIAL SECURITY");
    private static final Set<String> KEYS = Keywords.of("SYMMETRIC ASYMMETRIC");
    private static final Pattern PROCEDURES =
            Pattern.compile("(?i)sp_((add|drop)(srv)?role(member)?|(add|drop|grant|deny|revoke)(login|user|dbaccess))");

    private final ParsingState parsing;
    private final Tokens tokens;
    private final int start;

    /**
     * A statement for administrators only. The right is checked first, because the statement may use a file or try a
     * password without changing the catalog, where other rights are checked.
     */
    private record AdminOnlyStatement(StatementOrigin origin, Statement statement) implements Statement {
        @Override
        public Flow run(ScriptSession session) {
            session.runner()
                    .perform(origin.at(), () -> session.users().authorizer().administers("run " + origin.words()));
            return statement.run(session);
        }

        @Override
        public void classify(ScriptClassifier classifier) {
            statement.classify(classifier);
        }
    }

    SecurityParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
        start = tokens.place();
    }

    static Statement nothingToDo(StatementOrigin origin, String reason) {
        return new NoticeStatement(origin.notice("Nothing to do for", reason), null);
    }

    @Nullable
    Statement statement() {
        if (tokens.take("CLOSE MASTER KEY")) {
            StatementOrigin origin = StatementOrigin.of(tokens, start);
            return new AdminOnlyStatement(
                    origin,
                    new ActionStatement(
                            origin, session -> session.broker().vault().close()));
        }
        SecurityStatement read;
        try {
            read = read(tokens.next());
        } catch (ScriptError e) {
            if (!e.isUnsupported()) {
                throw e;
            }
            // The statement may contain words such as GRANT that also start one, so skip on from where parsing stopped.
            StatementOrigin origin = StatementOrigin.of(tokens, start);
            skipRest();
            return parsing.refuse(origin, e, true);
        }
        if (read == null) {
            tokens.moveTo(start);
            return other();
        }
        if (!tokens.isBetweenStatements()) {
            throw tokens.expected("the next statement");
        }
        StatementOrigin origin = StatementOrigin.of(tokens, start);
        boolean onSecrets = tokens.since(start).get(1).isAny("MASTER", "CERTIFICATE", "USER", "LOGIN", "ENDPOINT");
        return onSecrets ? new AdminOnlyStatement(origin, statement(origin, read)) : statement(origin, read);
    }

    private void skipRest() {
        tokens.takeAny("WITH GRANT OPTION", "GRANT OPTION FOR", "DROP ENCRYPTION");
        while (!tokens.isBetweenStatements()
                || (tokens.peek(-1).isAny("FOR", ",", "(") && !tokens.is(Token.Kind.END))) {
            tokens.next();
        }
    }

    private @Nullable SecurityStatement read(Token verb) {
        if (verb.isAny("GRANT", "DENY", "REVOKE")) {
            return new PermissionParser(tokens, verb).permissions();
        }
        if (verb.isAny("ALTER") && tokens.take("AUTHORIZATION")) {
            return new PermissionParser(tokens, verb).authorization();
        }
        Optional<String> noun = switch (verb.key()) {
            case "CREATE", "ALTER", "DROP" ->
                tokens.takeAny(
                        "ROUTE", "ENDPOINT", "REMOTE SERVICE BINDING", "USER", "LOGIN", "MASTER KEY", "CERTIFICATE");
            case "OPEN" -> tokens.takeAny("MASTER KEY");
            case "BACKUP" -> tokens.takeAny("CERTIFICATE");
            default -> Optional.empty();
        };
        return noun.map(kind -> switch (kind) {
                    case "ROUTE" -> new RoutingParser(tokens, verb).route();
                    case "ENDPOINT" -> new RoutingParser(tokens, verb).endpoint();
                    case "REMOTE SERVICE BINDING" -> new RoutingParser(tokens, verb).binding();
                    case "MASTER KEY" -> new KeyParser(tokens, verb).masterKey();
                    case "CERTIFICATE" -> new KeyParser(tokens, verb).certificate();
                    default -> new PrincipalParser(tokens, verb).read(Principal.Kind.valueOf(kind));
                })
                .orElse(null);
    }

    private static Statement statement(StatementOrigin origin, SecurityStatement read) {
        if (read instanceof SecurityStatement.Changes changes) {
            return new DefinitionStatement(origin, changes.changes());
        }
        if (read instanceof SecurityStatement.Edit edit) {
            return new ActionStatement(origin, session -> {
                DefinitionContext context = session.broker().newDefinitionContext();
                session.transactions().define(draft -> edit.effect().accept(draft, context));
            });
        }
        if (read instanceof SecurityStatement.Use use) {
            return new ActionStatement(
                    origin,
                    session -> use.effect()
                            .accept(
                                    new Draft(session.transactions().catalog().definitions()),
                                    session.broker().newDefinitionContext()));
        }
        return NoticeStatement.skipped(origin, "it is about nothing that the broker has.");
    }

    private @Nullable Statement other() {
        Token verb = tokens.peek();
        Token noun = tokens.peek(1);
        if (verb.isAny("EXEC", "EXECUTE") && callsSecurityProcedure()) {
            return refuse("write CREATE USER or GRANT instead. Parley has no role but public.");
        }
        if (!verb.isAny("CREATE", "ALTER", "DROP", "BACKUP", "RESTORE", "OPEN", "CLOSE", "ADD")) {
            return null;
        }
        if ((noun.isAny("MASTER") && tokens.peek(2).isAny("KEY"))
                || (noun.isAny("SERVICE")
                        && tokens.peek(2).isAny("MASTER")
                        && tokens.peek(3).isAny("KEY"))) {
            return refuse(NO_KEY_BACKUP);
        }
        if (noun.isAny("SIGNATURE", "COUNTER")) {
            return NoticeStatement.skipped(
                    parsing.skipFrom(start),
                    "a signature gives rights to a procedure or a trigger, and Parley runs neither.");
        }
        boolean role = ROLES.contains(noun.key())
                || (noun.isAny("SERVER", "DATABASE") && tokens.peek(2).isAny("ROLE", "AUDIT", "ENCRYPTION"));
        if (!role && !KEYS.contains(noun.key())) {
            return null;
        }
        return verb.isAny("DROP")
                ? nothingToDo(parsing.skipFrom(start), "Parley has no such object.")
                : refuse(role ? NO_ROLES : NO_KEYS);
    }

    private boolean callsSecurityProcedure() {
        return IntStream.rangeClosed(1, 5)
                .anyMatch(ahead ->
                        PROCEDURES.matcher(tokens.peek(ahead).content()).matches());
    }

    private Statement refuse(String reason) {
        StatementOrigin origin = parsing.skipFrom(start);
        return parsing.refuse(origin, origin.refusal(reason), true);
    }
}
