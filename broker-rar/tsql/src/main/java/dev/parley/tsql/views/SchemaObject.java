package dev.parley.tsql.views;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A row of {@code sys.objects}: a queue, a session's procedure, or one of the tables of {@link PartitionViews}. */
record SchemaObject(
        QualifiedName name,
        int id,
        @Nullable Integer owner,
        int parent,
        String type,
        String typeDescription,
        boolean builtIn) {
    static SchemaObject of(Catalog catalog, Queue queue) {
        return new SchemaObject(
                queue.name(),
                queue.id(),
                DatabaseViews.ownerUnlessDbo(catalog, queue),
                0,
                "SQ",
                "SERVICE_QUEUE",
                queue.isBuiltIn());
    }

    static SchemaObject system(String name, int id, int parent, String type, String typeDescription) {
        return new SchemaObject(new QualifiedName("sys", name), id, null, parent, type, typeDescription, true);
    }

    /** The columns of {@code sys.objects}, with which the view of each kind of object starts too. */
    static <T> ViewBuilder<T> columns(Catalog catalog, Function<T, SchemaObject> object) {
        Schemas schemas = new Schemas(catalog);
        return new ViewBuilder<T>()
                .column("name", row -> object.apply(row).name().name())
                .column("object_id", row -> object.apply(row).id())
                .column("principal_id", row -> object.apply(row).owner())
                .column(
                        "schema_id",
                        row -> schemas.idOf(object.apply(row).name().schema()))
                .column("parent_object_id", row -> object.apply(row).parent())
                .column("type", row -> object.apply(row).type())
                .column("type_desc", row -> object.apply(row).typeDescription())
                .fixed("create_date modify_date", null)
                .column("is_ms_shipped", row -> object.apply(row).builtIn())
                .fixed("is_published is_schema_published", false);
    }
}
