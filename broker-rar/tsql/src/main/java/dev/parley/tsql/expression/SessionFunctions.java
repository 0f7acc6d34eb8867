package dev.parley.tsql.expression;

import static dev.parley.tsql.expression.Functions.lenient;
import static dev.parley.tsql.expression.Functions.strict;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The functions that tell of the session, the broker and its catalog. */
final class SessionFunctions {

    private static final int SESSION_ID = 51;

    private SessionFunctions() {}

    static Functions.@Nullable Definition find(String name) {
        return switch (name) {
            case "@@ROWCOUNT", "ROWCOUNT_BIG" -> status(status -> Math.toIntExact(status.rowCount()));
            case "@@ERROR" -> status(SessionEnvironment.Status::error);
            case "@@FETCH_STATUS" -> status(SessionEnvironment.Status::fetchStatus);
            case "@@TRANCOUNT" -> status(SessionEnvironment.Status::transactionCount);
            case "XACT_STATE" -> status(SessionEnvironment.Status::transactionState);
            case "ERROR_NUMBER" -> caught(ScriptError::errorNumber);
            case "ERROR_MESSAGE" -> caught(ScriptError::text);
            case "ERROR_SEVERITY" -> caught(ScriptError::severity);
            case "ERROR_STATE" -> caught(ScriptError::state);
            case "ERROR_LINE" -> caught(error -> error.at().line());
            case "ERROR_PROCEDURE", "@@PROCID" -> strict(0, 0, call -> null);
            case "@@SPID" -> strict(0, 0, call -> SESSION_ID);
            case "@@SERVERNAME", "@@VERSION" -> strict(0, 0, call -> "Parley");
            case "CURRENT_USER", "SYSTEM_USER", "SESSION_USER", "USER_NAME", "SUSER_NAME", "SUSER_SNAME" ->
                strict(0, 0, call -> call.session().user());
            case "FULLTEXTSERVICEPROPERTY" -> strict(1, 1, call -> 0);
            case "NEWID" -> strict(0, 0, call -> UUID.randomUUID());
            case "GET_TRANSMISSION_STATUS" ->
                strict(
                        1,
                        1,
                        call -> call.session()
                                .transmissionStatus(call.get(0).uuid())
                                .orElse(""));
            case "GET_GROUP_STATE" ->
                strict(1, 1, call -> call.session().groupState(call.get(0).uuid()));
            default -> ofCatalog(name);
        };
    }

    private static Functions.@Nullable Definition ofCatalog(String name) {
        return switch (name) {
            case "DB_ID" ->
                strict(
                        0,
                        1,
                        call -> !call.has(0)
                                        || call.text(0)
                                                .equalsIgnoreCase(call.session().database())
                                ? SessionEnvironment.DATABASE_ID
                                : null);
            case "DB_NAME" ->
                strict(
                        0,
                        1,
                        call -> !call.has(0) || call.integer(0) == SessionEnvironment.DATABASE_ID
                                ? call.session().database()
                                : null);
            case "OBJECT_ID" -> strict(1, 2, SessionFunctions::objectId);
            case "OBJECT_NAME" -> lenient(1, 2, call -> lookUp(call, "objects", "object_id", call.get(0), "name"));
            case "OBJECT_SCHEMA_NAME" ->
                lenient(
                        1,
                        2,
                        call -> lookUp(
                                call,
                                "schemas",
                                "schema_id",
                                lookUp(call, "objects", "object_id", call.get(0), "schema_id"),
                                "name"));
            case "OBJECTPROPERTY" -> strict(2, 2, SessionFunctions::objectProperty);
            case "SCHEMA_ID" ->
                strict(0, 1, call -> call.has(0) ? lookUp(call, "schemas", "name", call.get(0), "schema_id") : 1);
            case "SCHEMA_NAME" ->
                strict(
                        0,
                        1,
                        call -> lookUp(call, "schemas", "schema_id", call.has(0) ? call.get(0) : Value.of(1), "name"));
            case "TYPE_ID", "USER_ID", "SUSER_ID", "CERT_ID", "DATABASE_PRINCIPAL_ID" -> strict(1, 1, call -> null);
            default -> null;
        };
    }

    private static Optional<Integer> objectId(Functions.Arguments call) {
        QualifiedName name;
        try {
            name = QualifiedName.parse(call.text(0));
        } catch (BrokerException e) {
            return Optional.empty(); // Text that is no valid name gives NULL, not an error.
        }
        Predicate<String> wanted = type -> !call.has(1) || call.text(1).strip().equalsIgnoreCase(type);
        return call.session()
                .queue(name)
                .map(Queue::id)
                .filter(id -> wanted.test("SQ"))
                .or(() -> call.session().procedureId(name).filter(id -> wanted.test("P")));
    }

    /**
     * OBJECTPROPERTY. Scripts use it to ask whether an object is a table or a procedure.
     */
    private static Value objectProperty(Functions.Arguments call) {
        Value builtIn = lookUp(call, "objects", "object_id", call.get(0), "is_ms_shipped");
        if (builtIn.isNull() || call.text(1).equalsIgnoreCase("IsMSShipped")) {
            return builtIn;
        }
        String type = lookUp(call, "objects", "object_id", call.get(0), "type").text();
        return Value.of((type.equals("SQ") && call.text(1).equalsIgnoreCase("IsQueue"))
                || (type.equals("P") && call.text(1).equalsIgnoreCase("IsProcedure")));
    }

    private static Value lookUp(Functions.Arguments call, String view, String by, Value key, String wanted) {
        Table table = call.session().table(List.of("sys", view));
        return table.rows()
                .filter(row -> Comparison.of("=", row.get(table.columns().indexOf(by)), key)
                        .isTrue())
                .map(row -> row.get(table.columns().indexOf(wanted)))
                .findFirst()
                .orElse(Value.NULL);
    }

    private static Functions.Definition status(Function<SessionEnvironment.Status, Integer> part) {
        return strict(0, 0, call -> part.apply(call.session().status()));
    }

    private static Functions.Definition caught(Function<ScriptError, Object> part) {
        return strict(
                0,
                0,
                call -> Optional.ofNullable(call.session().status().caught()).map(part));
    }
}
