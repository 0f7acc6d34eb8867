package dev.parley.tsql.run;

import dev.parley.tsql.syntax.Keywords;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads security and routing statements. Each is either true of Parley as it stands, or refused. */
final class SecurityParser {

    private static final String NO_USERS =
            "Parley has no users or permissions. Whoever can open the store can do everything, so protect that, and remove the statement.";
    private static final String NO_NETWORK =
            "dialogs stay within one broker, so Parley has no routes, endpoints, bindings, certificates or keys. Remove the statement.";
    private static final Set<String> PRINCIPALS = Keywords.of("USER LOGIN ROLE APPLICATION CREDENTIAL SECURITY");
    private static final Set<String> NETWORK =
            Keywords.of("ROUTE REMOTE ENDPOINT CERTIFICATE SYMMETRIC ASYMMETRIC SIGNATURE");
    private static final Pattern PROCEDURES =
            Pattern.compile("(?i)sp_((add|drop)(srv)?role(member)?|(add|drop|grant|deny|revoke)(login|user|dbaccess))");

    private final Parsing parsing;
    private final Tokens tokens;
    private final int start;

    SecurityParser(Parsing parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
        start = tokens.place();
    }

    static Statement honoured(Origin origin, String reason) {
        return new Remark(origin.notice("Nothing to do for", reason), null);
    }

    @Nullable
    Statement statement() {
        Token verb = tokens.peek();
        Token noun = tokens.peek(1);
        if (verb.isAny("GRANT", "DENY", "REVOKE")) {
            return permission();
        }
        if (verb.isAny("REVERT", "SETUSER")
                || (verb.isAny("EXEC", "EXECUTE") && (noun.isAny("AS") || callsSecurityProcedure()))) {
            return refuse(parsing.skipFrom(start), NO_USERS);
        }
        if (!verb.isAny("CREATE", "ALTER", "DROP", "BACKUP", "RESTORE", "OPEN", "CLOSE", "ADD")) {
            return null;
        }
        if (noun.isAny("MASTER")
                || (noun.isAny("SERVICE")
                        && tokens.peek(2).isAny("MASTER")
                        && tokens.peek(3).isAny("KEY"))) {
            Origin origin = parsing.skipFrom(start);
            return verb.isAny("BACKUP", "RESTORE")
                    ? refuse(origin, NO_NETWORK)
                    : honoured(origin, "dialogs within one broker need no key.");
        }
        if (tokens.is("ALTER AUTHORIZATION")) {
            return honoured(parsing.skipFrom(start), "an owner has no effect, since everyone may do everything.");
        }
        if (NETWORK.contains(noun.key())) {
            return object(verb, noun, NO_NETWORK);
        }
        boolean principal = PRINCIPALS.contains(noun.key())
                || (noun.isAny("SERVER", "DATABASE") && tokens.peek(2).isAny("ROLE", "AUDIT", "ENCRYPTION"));
        return principal ? object(verb, noun, NO_USERS) : null;
    }

    private Statement object(Token verb, Token noun, String reason) {
        Origin origin = parsing.skipFrom(start);
        List<String> words = tokens.since(start).stream()
                .map(token -> token.content().toUpperCase(Locale.ROOT))
                .toList();
        boolean ownRoute = words.contains("AUTOCREATEDLOCAL");
        if (noun.isAny("ROUTE")
                && !words.contains("MIRROR_ADDRESS")
                && Collections.indexOfSubList(words, List.of("ADDRESS", "=", "LOCAL")) >= 0) {
            return honoured(origin, "every dialog is delivered locally, so the route is not kept.");
        }
        if (verb.isAny("DROP") && !ownRoute) {
            return honoured(origin, "Parley has no such object.");
        }
        return verb.isAny("DROP")
                ? parsing.refuse(
                        origin, origin.refusal("local delivery cannot be taken away. Use DISABLE_BROKER."), true)
                : refuse(origin, reason);
    }

    /** Permissions are named by verbs, so the statement's end is found from its TO. */
    private Statement permission() {
        boolean grants = tokens.next().isAny("GRANT");
        while (!tokens.peek().isAny("TO", "FROM", ";") && !tokens.is(Token.Kind.END)) {
            tokens.next();
        }
        tokens.oneOf("TO", "FROM");
        List<String> principals = tokens.list(tokens::name);
        tokens.takeAny("WITH GRANT OPTION", "CASCADE");
        if (tokens.take("AS")) {
            tokens.name();
        }
        Origin origin = Origin.of(tokens, start);
        return grants && principals.stream().allMatch("public"::equalsIgnoreCase)
                ? honoured(origin, "everyone may do everything already.")
                : refuse(origin, NO_USERS);
    }

    private boolean callsSecurityProcedure() {
        return IntStream.rangeClosed(1, 5)
                .anyMatch(ahead ->
                        PROCEDURES.matcher(tokens.peek(ahead).content()).matches());
    }

    private Statement refuse(Origin origin, String reason) {
        return parsing.refuse(origin, origin.refusal(reason), true);
    }
}
