package dev.parley.tsql.deploy;

import static java.util.Map.entry;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.syntax.Keywords;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Recognises a test that only asks the catalog about objects, and finds the objects that it asks for. Every comparison
 * in such a test has a column on one side or, outside a query, a subquery or a look-up such as OBJECT_ID.
 */
final class ExistenceTestParser {

    /**
     * The catalog views and look-up functions, as patterns, each with the kinds of object that it names. The views of
     * servers, sessions, dialogs and messages are left out, as they differ from machine to machine.
     */
    private static final Map<String, String> KINDS = Map.ofEntries(
            entry("SERVICES", "SERVICE"),
            entry("SERVICE_QUEUES", "QUEUE"),
            entry("SERVICE_CONTRACTS", "CONTRACT"),
            entry("SERVICE_MESSAGE_TYPES", "MESSAGE_TYPE"),
            entry("CONVERSATION_PRIORITIES", "PRIORITY"),
            entry("XML_SCHEMA_COLLECTIONS", "SCHEMA_COLLECTION"),
            entry("(SERVER_)?EVENT_NOTIFICATIONS", "NOTIFICATION"),
            entry("ROUTES", "ROUTE"),
            entry("REMOTE_SERVICE_BINDINGS", "BINDING"),
            entry("(TCP_|SERVICE_BROKER_)?ENDPOINTS", "ENDPOINT"),
            entry("CERTIFICATES|CERT_ID", "CERTIFICATE"),
            entry("SYMMETRIC_KEYS", "MASTER_KEY"),
            entry("SERVER_PRINCIPALS|(SQL_|SYS)LOGINS|SUSER_S?ID", "LOGIN"),
            entry("DATABASE_PRINCIPAL(S|_ID)|SYSUSERS|USER_(ID|NAME)", "USER"),
            entry("(SYS|ALL_)?OBJECTS|OBJECT_(ID|NAME)", "QUEUE TABLE VIEW PROC PROCEDURE FUNCTION TRIGGER"),
            entry("TABLES", "TABLE"),
            entry("TYPE_ID", "TYPE"),
            entry("SCHEMA(S|_ID|_NAME)", "SCHEMA"),
            entry("(SYS)?DATABASES|DB_(ID|NAME)", "DATABASE"),
            entry("SERVICE_\\w+_USAGES|(DATABASE|SERVER)_PERMISSIONS", ""));

    /** Functions whose result depends on their arguments alone. */
    private static final Set<String> NEUTRAL = Keywords.of("COUNT ISNULL UPPER LOWER QUOTENAME OBJECTPROPERTY");

    /** Functions that are written like columns. */
    private static final Set<String> NILADIC =
            Keywords.of("USER CURRENT_USER SESSION_USER SYSTEM_USER CURRENT_DATE CURRENT_TIMESTAMP");

    /**
     * One side of a comparison.
     *
     * @param kinds of the objects whose names it holds, if it does
     * @param text its value, if it is a string
     */
    private record Operand(
            boolean fromCatalog, String kinds, @Nullable String text) {
        static final Operand CONSTANT = new Operand(false, "", null);
        static final Operand CATALOG = new Operand(true, "", null);
    }

    private final Tokens tokens;
    private final List<GuardCondition.ObjectName> sought = new ArrayList<>();
    private final Map<String, String> kindsByAlias = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The kinds of object in the query that is being read, for a column with no alias. Null outside a query. */
    private @Nullable String kindsInQuery;

    private ExistenceTestParser(Tokens tokens) {
        this.tokens = tokens;
    }

    /** Reads one test, which has no AND, OR or NOT outside its parentheses. */
    static GuardCondition guard(ScriptPosition at, Tokens test) {
        ExistenceTestParser question = new ExistenceTestParser(test);
        try {
            at.run(question::condition);
        } catch (ScriptError otherTest) {
            return GuardCondition.unknown(at);
        }
        List<GuardCondition.ObjectName> objects = question.sought.stream()
                .filter(object -> !object.kinds().equals("SCHEMA"))
                .toList();
        // A schema that is named together with an object only locates it, so it counts only if it stands alone.
        return test.is(Token.Kind.END)
                ? new GuardCondition(at, objects.isEmpty() ? question.sought : objects)
                : GuardCondition.unknown(at);
    }

    /** Reads a condition or a lone operand, since parentheses may hold either. */
    private Operand condition() {
        Operand last;
        do {
            tokens.take("NOT");
            last = tokens.take("EXISTS") ? tokens.parenthesized(() -> query(true)) : comparison();
        } while (tokens.takeAny("AND", "OR").isPresent());
        return last;
    }

    private Operand comparison() {
        Operand left = operand();
        List<Operand> sides = new ArrayList<>(List.of(left));
        boolean matches = tokens.peek().isAny("=", "LIKE", "IN");
        tokens.take("NOT");
        if (tokens.take("IN")) {
            sides.addAll(tokens.parenthesized(() -> tokens.list(this::operand)));
        } else if (tokens.take("BETWEEN")) {
            sides.add(operand());
            tokens.expect("AND");
            sides.add(operand());
        } else if (tokens.takeAny("=", "<>", "!=", "<", ">", "<=", ">=", "LIKE").isPresent()) {
            sides.add(operand());
        } else if (tokens.takeAny("IS NULL", "IS NOT NULL").isEmpty()) {
            return left;
        }
        Operand column = left.fromCatalog() ? left : sides.get(sides.size() - 1);
        require(column.fromCatalog());
        for (Operand side : sides) {
            if (matches && side.text() != null) {
                seek(column.kinds(), side.text(), side.text().startsWith("["));
            }
        }
        return Operand.CATALOG;
    }

    /**
     * Reads an operand. SQL Server's tools join a schema's name to an object's with +, so a sum counts as its last
     * column.
     */
    private Operand operand() {
        Operand operand = tokens.nested(this::term);
        while (tokens.take("+")) {
            require(operand.fromCatalog());
            Operand next = tokens.nested(this::term);
            operand = next.fromCatalog() ? next : operand;
        }
        if (tokens.take("COLLATE")) {
            tokens.next();
        }
        return operand;
    }

    private Operand term() {
        if (tokens.is("SELECT")) {
            return query(false);
        }
        if (tokens.is("(")) {
            return tokens.parenthesized(this::condition);
        }
        if (tokens.is(Token.Kind.STRING)) {
            return new Operand(false, "", tokens.string());
        }
        if (tokens.is(Token.Kind.NUMBER) || tokens.peek().isAny("NULL", "*")) {
            tokens.next();
            return Operand.CONSTANT;
        }
        if (tokens.peek(1).isAny("(")) {
            return call(tokens.next().key());
        }
        require(kindsInQuery != null && !NILADIC.contains(tokens.peek().key()));
        List<String> name = tokens.dottedName();
        String kinds = name.size() > 1 ? kindsByAlias.get(name.get(name.size() - 2)) : kindsInQuery;
        return kinds != null && name.get(name.size() - 1).equalsIgnoreCase("name")
                ? new Operand(true, kinds, null)
                : Operand.CATALOG;
    }

    private Operand call(String function) {
        if (function.matches("DB_(ID|NAME)") && tokens.take("( )")) {
            sought.add(GuardCondition.ObjectName.any("DATABASE"));
            return Operand.CONSTANT;
        }
        Operand first = tokens.parenthesized(() -> tokens.list(this::operand)).get(0);
        if (NEUTRAL.contains(function)) {
            return first;
        }
        String kinds = kindsOf(function);
        if (function.endsWith("_NAME")) {
            require(first.fromCatalog());
            return new Operand(true, kinds, null);
        }
        if (first.text() == null) {
            require(first.fromCatalog());
            return Operand.CATALOG;
        }
        seek(kinds, first.text(), function.matches("(OBJECT|TYPE)_ID"));
        return kindsInQuery == null ? Operand.CATALOG : Operand.CONSTANT;
    }

    private Operand query(boolean inExists) {
        tokens.expect("SELECT");
        // Outside EXISTS, the only number allowed here is 1. Another could come from a $(variable), and decide the
        // test.
        while (!tokens.take("FROM")) {
            Token token = tokens.next();
            require(token.kind() != Token.Kind.END && token.kind() != Token.Kind.VARIABLE);
            boolean name = token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.DELIMITED;
            require(inExists
                    || token.text().matches("[1*.()]")
                    || (name && !NILADIC.contains(token.key()) && (!tokens.is("(") || token.isAny("TOP", "COUNT"))));
        }
        String outer = kindsInQuery;
        kindsInQuery = "";
        do {
            view();
            if (tokens.take("ON")) {
                condition();
            }
        } while (tokens.takeAny(",", "JOIN", "INNER JOIN", "LEFT JOIN", "LEFT OUTER JOIN")
                .isPresent());
        if (tokens.take("WHERE")) {
            condition();
        }
        if (tokens.take("ORDER BY")) {
            operand();
            tokens.takeAny("ASC", "DESC");
        }
        kindsInQuery = outer;
        return Operand.CATALOG;
    }

    private void view() {
        List<String> name = tokens.dottedName();
        String view = name.get(name.size() - 1).toUpperCase(Locale.ROOT);
        require(view.startsWith("SYS")
                || (name.size() > 1 && name.get(name.size() - 2).equalsIgnoreCase("sys")));
        String kinds = kindsOf(view);
        kindsByAlias.put(tokens.take("AS") || tokens.isName() ? tokens.name() : view, kinds);
        tokens.takeAny("WITH ( NOLOCK )", "( NOLOCK )");
        kindsInQuery = kinds.isEmpty() ? kindsInQuery : kinds;
        // There is one master key and one endpoint, so a test need not name them.
        if (kinds.equals("MASTER_KEY") || kinds.equals("ENDPOINT")) {
            sought.add(GuardCondition.ObjectName.any(kinds));
        }
    }

    /** Notes an object that the test asks for, unless every database has it. */
    private void seek(String kinds, String name, boolean qualified) {
        String builtIn = switch (kinds) {
            case "MASTER_KEY" -> "##.*|%.*master.*";
            case "USER" -> "dbo|public";
            case "CONTRACT", "MESSAGE_TYPE" -> "DEFAULT";
            default -> "";
        };
        if (!kinds.isEmpty() && !name.matches("(?i)" + builtIn)) {
            sought.add(new GuardCondition.ObjectName(
                    kinds, qualified ? QualifiedName.parse(name).toString() : QualifiedName.quote(name)));
        }
    }

    private String kindsOf(String viewOrFunction) {
        return KINDS.entrySet().stream()
                .filter(kinds -> viewOrFunction.matches(kinds.getKey()))
                .map(Map.Entry::getValue)
                .findAny()
                .orElseThrow(() -> tokens.expected("a catalog view or a look-up"));
    }

    private void require(boolean fits) {
        if (!fits) {
            throw tokens.expected("a test of existence");
        }
    }
}
