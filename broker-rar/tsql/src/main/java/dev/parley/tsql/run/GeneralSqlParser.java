package dev.parley.tsql.run;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.DefinitionParser;
import dev.parley.tsql.definition.DropParser;
import dev.parley.tsql.deploy.PortingAdvice;
import dev.parley.tsql.syntax.Keywords;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.StatementOrigin;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.TokenizedBatch;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.views.TableResolver;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads CREATE, ALTER and DROP, and the general T-SQL that a broker has no use for, which is skipped or refused. */
final class GeneralSqlParser {

    private static final String NOT_THE_BROKERS = "it is not one of the broker's definitions.";
    private static final Set<String> BODIES = Keywords.of("PROC PROCEDURE TRIGGER FUNCTION VIEW");
    private static final Set<String> OBJECTS = Keywords.of("""
            TABLE INDEX UNIQUE CLUSTERED NONCLUSTERED COLUMNSTORE PRIMARY XML SPATIAL STATISTICS DATABASE SCHEMA TYPE
            SEQUENCE SYNONYM ASSEMBLY AGGREGATE FULLTEXT PARTITION DEFAULT RULE EVENT SERVER RESOURCE WORKLOAD EXTERNAL
            AVAILABILITY PROC PROCEDURE TRIGGER FUNCTION VIEW""");
    private static final Set<String> ADMINISTRATION =
            Keywords.of("BACKUP RESTORE DBCC KILL RECONFIGURE CHECKPOINT SHUTDOWN");

    /** The procedures that SQL Server's tools call around a CREATE DATABASE, and to describe an object. */
    private static final Set<String> DATABASE_PROCEDURES = Keywords.of("""
            SP_FULLTEXT_DATABASE SP_DB_VARDECIMAL_STORAGE_FORMAT SP_DBCMPTLEVEL SP_DBOPTION SP_CHANGEDBOWNER
            SP_DELETE_DATABASE_BACKUPHISTORY SP_ADDEXTENDEDPROPERTY SP_UPDATEEXTENDEDPROPERTY SP_DROPEXTENDEDPROPERTY""");

    /** Options that decide which statements take effect, so that ignoring them would do harm. */
    private static final Set<String> DECISIVE = Keywords.of("NOEXEC PARSEONLY FMTONLY IMPLICIT_TRANSACTIONS ROWCOUNT");

    private final ParsingState parsing;
    private final Tokens tokens;
    private final int start;

    GeneralSqlParser(ParsingState parsing) {
        this.parsing = parsing;
        tokens = parsing.tokens;
        start = tokens.place();
    }

    @Nullable
    Statement statement() {
        Statement impersonation = Impersonation.read(parsing);
        if (impersonation != null) {
            return impersonation;
        }
        Statement security = new SecurityParser(parsing).statement();
        if (security != null) {
            return security;
        }
        Token verb = tokens.peek();
        Token second = tokens.peek(1);
        if (second.isAny(":")
                && verb.kind() == Token.Kind.WORD
                && tokens.isBetweenStatements()
                && second.at().line() == verb.at().line()) {
            tokens.moveTo(start + 2);
            return new ControlFlow.Block(List.of());
        }
        return switch (verb.key()) {
            case "CREATE", "ALTER", "DROP" -> second.isAny("CONVERSATION", "SKIPPED") ? null : definition();
            case "USE" -> new DatabaseParser(parsing).use();
            case "SET" -> second.kind() == Token.Kind.WORD && !second.isAny("GROUP_STATE") ? option() : null;
            case "ENABLE", "DISABLE" ->
                second.isAny("TRIGGER") ? NoticeStatement.skipped(parsing.skipFrom(start), NOT_THE_BROKERS) : null;
            case "EXEC", "EXECUTE" -> {
                tokens.next();
                yield call();
            }
            case "INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "BULK" ->
                writesVariable()
                        ? null
                        : refuse(
                                "Parley has no user tables, and only SEND and RECEIVE change a queue. Use a table variable, or port the statement to Java.");
            case "GOTO" -> refuse("write IF, WHILE or TRY instead.");
            case ":" -> command();
            case "SP_EXECUTESQL" -> call();
            default ->
                ADMINISTRATION.contains(verb.key()) || verb.key().matches("[SX]P_.*")
                        ? refuse("it administers SQL Server.")
                        : null;
        };
    }

    /** Reads what follows EXEC. */
    private Statement call() {
        List<String> name = tokens.isName() ? tokens.dottedName() : List.of("");
        String procedure = name.get(name.size() - 1).toUpperCase(Locale.ROOT);
        if (DATABASE_PROCEDURES.contains(procedure)) {
            return NoticeStatement.skipped(parsing.skipFrom(start), NOT_THE_BROKERS);
        }
        // A name of four parts is on another server.
        if (name.size() > 3 || !(procedure.isEmpty() ? tokens.is("(") : procedure.equals("SP_EXECUTESQL"))) {
            return refuse("Parley runs no procedures. Port the call to Java.");
        }
        try {
            return DynamicSql.read(parsing, start, name.size() == 3 ? name.get(0) : null);
        } catch (ScriptError e) {
            // A deployment passes over the statement, and so need not understand its arguments.
            return parsing.refuse(parsing.skipFrom(start), e, false);
        }
    }

    private Statement definition() {
        if (tokens.is("ALTER DATABASE")) {
            return new DatabaseParser(parsing).alter();
        }
        Token verb = tokens.next();
        boolean replaces = tokens.is("OR ALTER") && tokens.take("OR ALTER");
        Optional<String> noun = replaces || watchesServer() ? Optional.empty() : DefinitionParser.takeNoun(tokens);
        if (noun.isPresent()) {
            String database = tokens.peek(1).isAny(".")
                            && (tokens.peek(2).isAny(".") || tokens.peek(3).isAny("."))
                    ? tokens.peek().content()
                    : null;
            List<CatalogChange> changes = verb.isAny("DROP")
                    ? new DropParser(tokens, verb).read(noun.get())
                    : new DefinitionParser(tokens, verb).read(noun.get());
            if (!tokens.isBetweenStatements()) {
                throw tokens.expected("the next statement");
            }
            return new DefinitionStatement(StatementOrigin.of(tokens, start), changes, database);
        }
        if (BODIES.contains(tokens.peek().key()) && !verb.isAny("DROP")) {
            return body();
        }
        if (!OBJECTS.contains(tokens.peek().key())) {
            throw tokens.expected("another kind of object");
        }
        return other(verb);
    }

    private Statement other(Token verb) {
        if (verb.isAny("CREATE") && tokens.take("DATABASE")) {
            return new DatabaseParser(parsing).create(tokens.peek().content(), parsing.skipFrom(start));
        }
        if (tokens.takeAny("PROCEDURE", "PROC").isPresent()) {
            tokens.take("IF EXISTS");
            List<QualifiedName> names = tokens.list(() -> TableResolver.qualified(tokens.dottedName()));
            return new ProcedureStatement(
                    names, null, NoticeStatement.skipped(parsing.skipFrom(start), NOT_THE_BROKERS));
        }
        if (verb.isAny("DROP") && tokens.is("DATABASE") && !tokens.peek(1).isAny("AUDIT", "ENCRYPTION", "SCOPED")) {
            return NoticeStatement.skipped(
                    parsing.skipFrom(start), "it drops nothing, since one broker stands for every database.");
        }
        boolean notifies = verb.isAny("CREATE") && tokens.is("EVENT NOTIFICATION");
        StatementOrigin origin = parsing.skipFrom(start);
        return new NoticeStatement(
                origin.notice("Skipped", NOT_THE_BROKERS),
                notifies
                        ? new Notice(
                                origin.at(), origin.words() + " watches SQL Server, whose events do not reach Parley.")
                        : null);
    }

    private boolean watchesServer() {
        int ahead = 2;
        while (tokens.is("EVENT NOTIFICATION")
                && !tokens.peek(ahead).isAny("ON", ";")
                && tokens.peek(ahead).kind() != Token.Kind.END) {
            ahead++;
        }
        return tokens.is("EVENT NOTIFICATION") && tokens.peek(ahead + 1).isAny("SERVER", "DATABASE");
    }

    /** Skips a procedure, trigger, function or view. As in SQL Server, its body is all the rest of the batch. */
    private Statement body() {
        String noun = tokens.next().key().replaceFirst("^PROC$", "PROCEDURE");
        List<String> parts = tokens.dottedName();
        String name = String.join(".", parts);
        StatementOrigin origin = StatementOrigin.of(tokens, start);
        boolean plain = tokens.take("AS");
        int first = tokens.place();
        tokens.moveTo(Integer.MAX_VALUE);
        parsing.endsInBody = true;
        String title = noun.charAt(0) + noun.substring(1).toLowerCase(Locale.ROOT) + " " + name;
        NoticeStatement skipped = new NoticeStatement(
                origin.notice(
                        "Skipped",
                        "Parley does not run its body, which takes the rest of its batch, to line "
                                + tokens.at().line() + "."),
                noun.equals("VIEW") ? null : new Notice(origin.at(), PortingAdvice.ofBody(title, tokens.since(start))));
        if (!noun.equals("PROCEDURE")) {
            return skipped;
        }
        List<Token> body = Stream.concat(tokens.since(first).stream(), Stream.of(tokens.peek()))
                .toList();
        return new ProcedureStatement(
                List.of(TableResolver.qualified(parts)),
                plain && body.stream().anyMatch(token -> token.isAny("RECEIVE"))
                        ? new TokenizedBatch(body, "", tokens.surroundings())
                        : null,
                skipped);
    }

    private Statement option() {
        if (tokens.peek(2).isAny("=")) {
            tokens.next();
            throw tokens.expected("a @variable");
        }
        StatementOrigin origin = parsing.skipFrom(start);
        List<String> words = tokens.since(start).stream().map(Token::key).toList();
        boolean off = tokens.peek(-1).isAny("OFF") || tokens.peek(-1).text().equals("0");
        if (!off && words.stream().anyMatch(DECISIVE::contains)) {
            return parsing.refuse(
                    origin, origin.refusal("it decides which statements take effect, so it cannot be skipped."), false);
        }
        if (words.contains("XACT_ABORT")) {
            return new ActionStatement(origin, session -> session.runner().abortOnError(!off));
        }
        return NoticeStatement.skipped(origin, "the option has no effect on Parley.");
    }

    private boolean writesVariable() {
        Token target = tokens.peek(tokens.peek(1).isAny("INTO", "FROM") ? 2 : 1);
        return tokens.peek().isAny("INSERT", "UPDATE", "DELETE") && target.kind() == Token.Kind.VARIABLE;
    }

    private Statement command() {
        StatementOrigin origin =
                new StatementOrigin(tokens.next().at(), ":" + tokens.next().text());
        return origin.words().matches("(?i):(r|connect|setvar)")
                ? parsing.refuse(
                        origin,
                        origin.refusal(
                                "of sqlcmd's commands, Parley takes :setvar NAME value. Name files and the store on the command line."),
                        false)
                : NoticeStatement.skipped(origin, "it is a command of sqlcmd.");
    }

    private Statement refuse(String reason) {
        StatementOrigin origin = parsing.skipFrom(start);
        return parsing.refuse(origin, origin.refusal(reason), false);
    }
}
