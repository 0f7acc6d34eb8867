package dev.parley.tsql.views;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.view.Views;
import dev.parley.tsql.expression.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The views through which SQL Server counts a queue's messages without reading them. There, a queue keeps its messages
 * in an internal table. Here each such table has one partition, whose count comes from the store's tallies.
 */
record PartitionViews(Views views, Authorizer authorizer, Catalog catalog) {
    private static final int TRANSMISSION_TABLE = 68;
    private static final int QUEUE_MESSAGES = 201;

    private record Partition(int table, long rows) {}

    /** The rows that the internal tables and the transmission queue's table have in {@code sys.objects}. */
    static Stream<SchemaObject> tables(Catalog catalog) {
        return Stream.concat(
                queueTables(catalog),
                Stream.of(SchemaObject.system("sysxmitqueue", TRANSMISSION_TABLE, 0, "S", "SYSTEM_TABLE")));
    }

    @Nullable
    Table find(String name) {
        return switch (name) {
            case "sys.internal_tables" ->
                SchemaObject.columns(catalog, Function.<SchemaObject>identity())
                        .column("parent_id", SchemaObject::parent)
                        .fixed("internal_type", ViewBuilder.tiny(QUEUE_MESSAGES))
                        .fixed("internal_type_desc", "QUEUE_MESSAGES")
                        .reading(needs -> queueTables(catalog));
            case "sys.partitions" -> partitions("rows");
            case "sys.dm_db_partition_stats" -> partitions("row_count");
            default -> null;
        };
    }

    private static Stream<SchemaObject> queueTables(Catalog catalog) {
        return catalog.queues().all().stream()
                .map(queue -> SchemaObject.system(
                        TableResolver.QUEUE_TABLE + queue.id(),
                        tableOf(queue.id()),
                        queue.id(),
                        "IT",
                        "INTERNAL_TABLE"));
    }

    /** No object of the catalog has a negative id. */
    private static int tableOf(int queue) {
        return -queue;
    }

    private Table partitions(String count) {
        return new ViewBuilder<Partition>()
                .column("partition_id", row -> (long) row.table())
                .column("object_id", Partition::table)
                .fixed("index_id partition_number", 1)
                .column(count, Partition::rows)
                .reading(needs -> counted());
    }

    /** Counts the committed rows that a SELECT on each queue would give this user. */
    private Stream<Partition> counted() {
        Map<Integer, Long> rows = new HashMap<>();
        for (StoreStatistics.Messages tally : views.reads().views().statistics().messages()) {
            int id = tally.service();
            Optional<Service> service =
                    catalog.services().has(id) ? Optional.of(catalog.services().get(id)) : Optional.empty();
            if (!authorizer.isAdministrator()
                    && service.filter(authorizer::maySee).isEmpty()) {
                continue;
            }
            if (tally.box() == MessageBox.TRANSMISSION
                    || (id == Catalog.REMOTE_SERVICE_ID && tally.box() == MessageBox.QUEUE)) {
                rows.merge(TRANSMISSION_TABLE, tally.count(), Long::sum);
            } else {
                service.ifPresent(own -> rows.merge(tableOf(own.queue()), tally.count(), Long::sum));
            }
        }
        return tables(catalog).map(table -> new Partition(table.id(), rows.getOrDefault(table.id(), 0L)));
    }
}
