package dev.parley.tsql.expression;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.tsql.syntax.ScriptError;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What an expression can ask of the session that runs it. */
public interface SessionEnvironment {

    /** The id of the one database. */
    int DATABASE_ID = 5;

    /** A queue or a view, by the parts of its name. */
    Table table(List<String> name);

    /** The definitions, with those of the open transaction. */
    Optional<Queue> queue(QualifiedName name);

    /** The object id of one of the session's own procedures. */
    Optional<Integer> procedureId(QualifiedName name);

    /** The name by which the script last called the database. */
    String database();

    /** The name of the user that statements run as. */
    String user();

    Instant now();

    Status status();

    Optional<String> transmissionStatus(UUID handle);

    Optional<byte[]> groupState(UUID group);

    /**
     * The values of {@code @@ROWCOUNT}, {@code @@ERROR} and the like.
     *
     * @param transactionState as XACT_STATE() gives it
     * @param caught the error of the CATCH block that is running
     */
    record Status(
            long rowCount,
            int error,
            int fetchStatus,
            int transactionCount,
            int transactionState,
            @Nullable ScriptError caught) {}
}
