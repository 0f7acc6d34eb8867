package dev.parley.tsql.run;

import dev.parley.tsql.definition.Guard;
import dev.parley.tsql.syntax.Keywords;
import dev.parley.tsql.syntax.Position;
import dev.parley.tsql.syntax.Token;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Recognises a test that only asks the catalog about objects, and finds the names that it asks for. */
final class CatalogQuestion {

    private static final Set<String> LOOK_UPS =
            Keywords.of("OBJECT_ID SCHEMA_ID TYPE_ID USER_ID SUSER_ID SUSER_SID CERT_ID DATABASE_PRINCIPAL_ID");

    /** What else may stand before a parenthesis. */
    private static final Set<String> NEUTRAL = Keywords.of("""
            EXISTS IN NOT AND OR SELECT TOP WHERE ON WITH COUNT ISNULL UPPER LOWER OBJECTPROPERTY OBJECT_NAME SCHEMA_NAME
            USER_NAME""");

    /** The views of definitions. Those of servers, sessions, dialogs and messages differ from machine to machine. */
    private static final Pattern VIEW = Pattern.compile(
            "SERVICES|SERVICE_\\w+|CONVERSATION_PRIORITIES|XML_SCHEMA_COLLECTIONS|(SERVER_)?EVENT_NOTIFICATIONS|ROUTES"
                    + "|REMOTE_SERVICE_BINDINGS|(TCP_)?ENDPOINTS|CERTIFICATES|SYMMETRIC_KEYS|SQL_LOGINS"
                    + "|(DATABASE|SERVER)_(PRINCIPALS|PERMISSIONS)|(SYS|ALL_)?OBJECTS|SYSUSERS|SYSLOGINS|SCHEMAS|TABLES"
                    + "|(SYS)?DATABASES");

    private final List<Token> test;
    private final Set<String> names = new HashSet<>();
    private boolean readsCatalog;
    private boolean onDatabase;

    private CatalogQuestion(List<Token> test) {
        this.test = test;
    }

    /** For a condition that has no AND, OR or NOT outside its parentheses. */
    static Guard guard(Position at, List<Token> test) {
        CatalogQuestion question = new CatalogQuestion(test);
        if (!IntStream.range(0, test.size()).allMatch(question::read) || !question.readsCatalog) {
            return Guard.unknown(at);
        }
        return new Guard(at, question.onDatabase ? Set.of() : question.names, question.onDatabase);
    }

    /** False for a token that has no place in such a test. */
    private boolean read(int place) {
        Token token = test.get(place);
        if (token.kind() == Token.Kind.STRING) {
            addName(token.content());
            return place + 2 >= test.size()
                    || !test.get(place + 1).isAny("=", "<>", "!=", "LIKE")
                    || test.get(place + 2).kind() != Token.Kind.STRING;
        }
        if (token.kind() == Token.Kind.VARIABLE) {
            return onDatabase && !token.text().startsWith("@@");
        }
        if (token.isAny("FROM", "JOIN")) {
            return readView(place + 1);
        }
        if (token.kind() != Token.Kind.WORD || !isAt(place + 1, "(") || isAt(place + 2, "NOLOCK")) {
            return true;
        }
        boolean looksUp = LOOK_UPS.contains(token.key()) || token.isAny("DB_ID");
        readsCatalog |= looksUp;
        onDatabase |= token.isAny("DB_ID");
        return looksUp || NEUTRAL.contains(token.key()) || (onDatabase && token.isAny("DB_NAME"));
    }

    private boolean readView(int start) {
        int last = start;
        while (isAt(last + 1, ".") || isAt(last, ".")) {
            last++;
        }
        String view = wordAt(last);
        boolean system =
                view.startsWith("SYS") || (last > start && wordAt(last - 2).equals("SYS"));
        readsCatalog = true;
        onDatabase |= view.endsWith("DATABASES");
        // There is one master key and one endpoint, so a test need not name them.
        if (view.equals("SYMMETRIC_KEYS") || view.endsWith("ENDPOINTS")) {
            names.add(view.endsWith("KEYS") ? "MASTER" : "ENDPOINT");
        }
        return system && VIEW.matcher(view).matches();
    }

    /** A queue's name may come with its schema, and in brackets. */
    private void addName(String text) {
        String name = text.toUpperCase(Locale.ROOT);
        names.add(name);
        names.add(name.replaceFirst("^(\\[[^]]*]\\.|[^.\\[]*\\.){0,2}", "").replaceAll("^\\[|]$", ""));
        names.remove("DBO");
    }

    private boolean isAt(int place, String key) {
        return place < test.size() && test.get(place).isAny(key);
    }

    private String wordAt(int place) {
        return place >= 0 && place < test.size() ? test.get(place).content().toUpperCase(Locale.ROOT) : "";
    }
}
