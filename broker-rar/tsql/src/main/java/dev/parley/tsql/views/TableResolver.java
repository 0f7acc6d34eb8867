package dev.parley.tsql.views;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.view.OwnChanges;
import dev.parley.engine.view.Views;
import dev.parley.tsql.expression.Table;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the queue or view that a FROM clause names. */
public final class TableResolver {

    /** Starts the name of a queue's internal table, which goes on with the queue's id. */
    public static final String QUEUE_TABLE = "queue_messages_";

    private static final Set<String> BY_NAME = Set.of(
            "objects",
            "all_objects",
            "sysobjects",
            "xml_schema_collections",
            "service_message_types",
            "service_contracts",
            "service_queues",
            "services",
            "conversation_priorities",
            "event_notifications",
            "routes",
            "remote_service_bindings");

    private final Catalogs catalogs;
    private final Views views;
    private final Authorizer authorizer;
    private final Catalog catalog;
    private final String database;
    private final Map<QualifiedName, Integer> procedures;
    private final Optional<OwnChanges.Source> own;

    /**
     * A resolver serves one statement.
     *
     * @param procedures the object ids of the session's procedures
     * @param own what the open transaction has done to dialogs
     */
    public TableResolver(
            Catalogs catalogs,
            Views views,
            Authorizer authorizer,
            Catalog catalog,
            String database,
            Map<QualifiedName, Integer> procedures,
            Optional<OwnChanges.Source> own) {
        this.catalogs = catalogs;
        this.views = views;
        this.authorizer = authorizer;
        this.catalog = catalog;
        this.database = database;
        this.procedures = procedures;
        this.own = own;
    }

    public static QualifiedName qualified(List<String> parts) {
        String schema = parts.size() > 1 ? parts.get(parts.size() - 2) : "";
        return new QualifiedName(schema.isEmpty() ? QualifiedName.DEFAULT_SCHEMA : schema, parts.get(parts.size() - 1));
    }

    /** Whether this is a view with a row for each object, whose column {@code name} is all that is needed to find it. */
    public static boolean listsByName(List<String> parts) {
        QualifiedName name = qualified(parts);
        return name.schema().equalsIgnoreCase("sys")
                && BY_NAME.contains(name.name().toLowerCase(Locale.ROOT));
    }

    public Table find(List<String> parts) {
        QualifiedName name = qualified(parts);
        DialogViews dialogs = new DialogViews(views, catalog, own);
        Optional<Queue> queue = catalog.queues().find(name);
        if (queue.isPresent()) {
            authorizer.reads(queue.get());
            // A queue that the open transaction has created is not in the store yet.
            return catalogs.current().queues().has(queue.get().id()) ? dialogs.queue(name) : QueueRows.none(catalog);
        }
        String view = (name.schema() + "." + name.name())
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^(dbo|sys)\\.sys(?=objects|databases)", "sys.sys");
        return Optional.ofNullable(dialogs.find(view))
                .or(() -> Optional.ofNullable(new OperatorViews(views, catalog).find(view)))
                .or(() -> Optional.ofNullable(new NetworkViews(views).find(view)))
                .or(() -> Optional.ofNullable(new PartitionViews(views, authorizer, catalog).find(view)))
                .or(() -> Optional.ofNullable(new CatalogViews(catalog).find(view)))
                .or(() -> Optional.ofNullable(new SecurityViews(catalog).find(view)))
                .or(() -> Optional.ofNullable(
                        new DatabaseViews(catalog, database, catalogs.instance(catalog), procedures).find(view)))
                .map(all -> new RowVisibility(authorizer, catalog).limit(view, all))
                .orElseThrow(() -> new BrokerException(
                        ErrorNumber.NO_SUCH_QUEUE,
                        "There is no queue or view " + name + ". Check the name; Parley has no user tables."));
    }
}
