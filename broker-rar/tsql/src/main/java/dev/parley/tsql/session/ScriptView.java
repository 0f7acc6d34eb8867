package dev.parley.tsql.session;

import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.view.OwnChanges;
import dev.parley.tsql.expression.SessionEnvironment;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.views.TableResolver;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;

/** What a session's expressions and queries can read: the queues, the views and the session's own state. */
public final class ScriptView implements SessionEnvironment {
    private static final Catalog NOTHING_DEFINED = new Catalog(0, Definitions.BUILT_IN);

    private final ScriptBroker broker;
    private final SessionUsers users;
    private final ScriptTransaction transactions;
    private final SessionProcedures procedures;
    private final StatementRunner runner;
    private String database = "parley";

    public ScriptView(
            ScriptBroker broker,
            SessionUsers users,
            ScriptTransaction transactions,
            SessionProcedures procedures,
            StatementRunner runner) {
        this.broker = broker;
        this.users = users;
        this.transactions = transactions;
        this.procedures = procedures;
        this.runner = runner;
    }

    public void use(String name) {
        database = name;
    }

    @Override
    public Table table(List<String> name) {
        if (!TableResolver.listsByName(name)
                || queue(TableResolver.qualified(name)).isPresent()) {
            return tables(transactions.catalog(), transactions.ownChanges()).find(name);
        }
        // A script may ask for a name before each of thousands of CREATEs, so that must not cost a whole catalog.
        Function<Catalog, Table> view =
                catalog -> tables(catalog, Optional.empty()).find(name);
        return new Table(
                view.apply(NOTHING_DEFINED).columns(),
                needs -> view.apply(needs.required()
                                .apply("name")
                                .filter(wanted ->
                                        wanted.kind().isText() && !wanted.text().startsWith(TableResolver.QUEUE_TABLE))
                                .map(wanted -> transactions.definitions().catalogOf(wanted.text()))
                                .orElseGet(transactions::catalog))
                        .reader()
                        .apply(needs));
    }

    @Override
    public Optional<Queue> queue(QualifiedName name) {
        return transactions.definitions().queue(name);
    }

    @Override
    public Optional<Integer> procedureId(QualifiedName name) {
        return Optional.ofNullable(procedures.ids().get(name));
    }

    @Override
    public String database() {
        return database;
    }

    @Override
    public String user() {
        return users.current().name();
    }

    @Override
    public Instant now() {
        return Instant.ofEpochMilli(broker.clock().millis());
    }

    @Override
    public Status status() {
        return runner.status();
    }

    @Override
    public Optional<String> transmissionStatus(UUID handle) {
        return broker.views().transmissionQueue().onDialog(handle).withoutBodies().page(1).rows().stream()
                .filter(message -> users.current().isOwner()
                        || transactions
                                .catalog()
                                .services()
                                .find(message.endpoint().service())
                                .filter(users.authorizer()::maySee)
                                .isPresent())
                .findFirst()
                .flatMap(MessageInfo::transmissionStatus);
    }

    @Override
    public Optional<byte[]> groupState(UUID group) {
        return transactions.call(statements -> statements.groupState(group));
    }

    /** Throws if the name is no queue or view. */
    public void requireTable(List<String> name) {
        tables(transactions.catalog(), Optional.empty()).find(name);
    }

    private TableResolver tables(Catalog catalog, Optional<OwnChanges.Source> own) {
        return new TableResolver(
                broker.catalogs(), broker.views(), users.authorizer(), catalog, database, procedures.ids(), own);
    }
}
