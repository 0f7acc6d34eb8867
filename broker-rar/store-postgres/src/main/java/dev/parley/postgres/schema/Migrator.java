package dev.parley.postgres.schema;

import dev.parley.engine.upgrade.Format1;
import dev.parley.engine.upgrade.MigrationPlan;
import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Migration;
import dev.parley.postgres.script.Routines;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.statement.ProjectionWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Brings a broker's tables, routines and rows up to date, in one transaction.
 *
 * @param byNode see {@link Routines#removalOfOthers}
 */
public record Migrator(Sql sql, Schema schema, String store, boolean byNode) {

    private static final Set<String> LOCKED_OUT = Set.of(MigrationScript.MUST_WAIT, "40P01");
    private static final String HAS_DEPENDENTS = "2BP01";
    private static final long WATCH_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final String NEEDS_DBA = """
            SELECT format('a DBA to run the SQL of parley-cli migrate --sql, as the user %I may not alter the schema', current_user)
            FROM pg_class WHERE oid = 'parley.broker'::regclass
                AND NOT (pg_has_role(relowner, 'USAGE') AND has_schema_privilege(relnamespace, 'CREATE'))""";

    /** An older node or a prepared transaction. {@code heartbeat} is a node's latest, and null for a transaction. */
    private record NodeOrBranch(
            String description, @Nullable String heartbeat) {
        MigrationObstacle obstacle() {
            return new MigrationObstacle(
                    heartbeat == null ? MigrationObstacle.Kind.PREPARED_TRANSACTION : MigrationObstacle.Kind.OLDER_NODE,
                    description);
        }
    }

    /**
     * What is left to migrate. {@code convertedTo} is the format of the rows, which can be behind that of the tables.
     */
    private record State(MigrationScript script, int convertedTo) {

        boolean isCurrent() {
            return script.isEmpty() && convertedTo == Schema.FORMAT;
        }

        List<String> steps() {
            List<String> steps = new ArrayList<>();
            Migration.after(script.from())
                    .forEach(migration -> steps.add(MigrationPlan.step(migration.to(), migration.description())));
            if (script.lacksRoutines()) {
                steps.add("Install the functions of this release.");
            }
            if (convertedTo < Schema.FORMAT) {
                steps.add(Format1.STEP);
            }
            return steps;
        }
    }

    public MigrationPlan plan() throws SQLException {
        State state = state();
        return plan(state, obstacles(state.script()));
    }

    public MigrationScript script() throws SQLException {
        return state().script();
    }

    /** A recent heartbeat may be the last of a node that has crashed. This waits until it is stale, or another follows. */
    public void awaitCrashedNodes() throws SQLException {
        if (!script().changesTables()) {
            return;
        }
        List<NodeOrBranch> first = nodesAndBranches();
        List<NodeOrBranch> latest = first;
        while (!latest.isEmpty()
                && latest.stream().allMatch(obstacle -> obstacle.heartbeat() != null && first.contains(obstacle))
                && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(WATCH_NANOS);
            latest = nodesAndBranches();
        }
    }

    /** Returns what the migration has to wait for, in which case nothing has changed. */
    public List<MigrationObstacle> attempt(Consumer<String> progress) throws SQLException {
        State state = state();
        List<MigrationObstacle> obstacles = obstacles(state.script());
        MigrationPlan plan = plan(state, obstacles);
        if (plan.steps().isEmpty() || !obstacles.isEmpty()) {
            return obstacles;
        }
        try {
            if (sql.atomically(own -> migrate(progress))) {
                progress.accept(plan.finished());
            }
            return List.of();
        } catch (SQLException e) {
            if (HAS_DEPENDENTS.equals(e.getSQLState())) {
                return List.of(new MigrationObstacle(
                        MigrationObstacle.Kind.DEPENDENT,
                        "objects that are not Parley's to be dropped (" + Faults.detail(e) + ")"));
            }
            if (!LOCKED_OUT.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
            List<MigrationObstacle> holders =
                    find(MigrationObstacle.Kind.OPEN_TRANSACTION, MigrationScript.LOCK_HOLDERS);
            return holders.isEmpty()
                    ? List.of(new MigrationObstacle(
                            MigrationObstacle.Kind.OPEN_TRANSACTION, "the transactions that use its tables to end"))
                    : holders;
        }
    }

    /** Returns false if another node has done it meanwhile. */
    private boolean migrate(Consumer<String> progress) throws SQLException {
        sql.run("SET LOCAL statement_timeout = 0; " + Installer.LOCK_INSTALLATION);
        State state = state();
        if (state.isCurrent()) {
            return false;
        }
        if (!state.script().isEmpty()) {
            sql.execute(state.script().statements(byNode));
        }
        progress.accept(plan(state, List.of()).begun());
        sql.checkSettings();
        if (state.convertedTo() < Schema.FORMAT) {
            // This row is written first, so that an operator who forces a branch meanwhile waits for its lock.
            sql.run("UPDATE parley.broker SET converted_to = format");
            new RowConversion(sql).run(progress);
        }
        new ProjectionWriter(sql).writeStored();
        return true;
    }

    private MigrationPlan plan(State state, List<MigrationObstacle> obstacles) {
        return new MigrationPlan(
                store, state.convertedTo(), Schema.FORMAT, state.steps(), MigrationObstacle.descriptions(obstacles));
    }

    private State state() throws SQLException {
        int format = number("SELECT format FROM parley.broker");
        // A still newer release may have migrated the store while this node waited.
        Installer.requireReadable(format, store);
        return new State(
                new MigrationScript(schema, format, !new SchemaCheck(sql, schema).hasRoutines()),
                format == 1 ? 1 : number("SELECT converted_to FROM parley.broker"));
    }

    private List<MigrationObstacle> obstacles(MigrationScript script) throws SQLException {
        List<MigrationObstacle> obstacles = new ArrayList<>();
        if (script.changesTables()) {
            nodesAndBranches().forEach(found -> obstacles.add(found.obstacle()));
        }
        if (!script.isEmpty()) {
            obstacles.addAll(find(MigrationObstacle.Kind.PRIVILEGE, NEEDS_DBA));
        }
        return obstacles;
    }

    private List<MigrationObstacle> find(MigrationObstacle.Kind kind, String query) throws SQLException {
        return sql.list(row -> new MigrationObstacle(kind, row.getString(1)), query);
    }

    private List<NodeOrBranch> nodesAndBranches() throws SQLException {
        return sql.list(row -> new NodeOrBranch(row.getString(1), row.getString(2)), MigrationScript.OBSTACLES);
    }

    private int number(String query) throws SQLException {
        return sql.first(row -> row.getInt(1), query).orElseThrow();
    }
}
