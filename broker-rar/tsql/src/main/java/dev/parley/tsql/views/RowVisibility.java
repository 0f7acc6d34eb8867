package dev.parley.tsql.views;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.security.Authorizer;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Value;
import java.util.Map;
import java.util.Optional;

/** What a user sees of the views: all the definitions, and the dialogs and messages of the queues that it may read. */
record RowVisibility(Authorizer authorizer, Catalog catalog) {
    /** The column that gives the service of each row. */
    private static final Map<String, String> BY_SERVICE = Map.of(
            "sys.conversation_endpoints", "service_id",
            "sys.conversation_groups", "service_id",
            "sys.transmission_queue", "from_service_name",
            "parley.parked_groups", "service_name",
            "parley.skipped_messages", "service_name");

    Table limit(String view, Table all) {
        String column = BY_SERVICE.get(view);
        if (column == null && (view.startsWith("sys.dm_") || view.startsWith("parley."))) {
            authorizer.administers("read " + view);
        }
        if (column == null || authorizer.isAdministrator()) {
            return all;
        }
        int place = all.columns().indexOf(column);
        return new Table(
                all.columns(),
                needs -> all.reader()
                        .apply(needs)
                        .filter(row -> service(column, row.get(place))
                                .filter(authorizer::maySee)
                                .isPresent()));
    }

    private Optional<Service> service(String column, Value cell) {
        if (cell.isNull()) {
            return Optional.empty();
        }
        return column.equals("service_id")
                ? Optional.of(catalog.services().get(cell.integer()))
                : catalog.services().find(cell.text());
    }
}
