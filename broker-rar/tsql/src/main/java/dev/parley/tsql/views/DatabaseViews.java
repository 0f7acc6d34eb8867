package dev.parley.tsql.views;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.tsql.expression.SessionEnvironment;
import dev.parley.tsql.expression.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of the database around the broker, as far as a script's IF EXISTS needs them. */
record DatabaseViews(Catalog catalog, String database, UUID instance, Map<QualifiedName, Integer> procedures) {

    private static final String OBJECT =
            "name object_id principal_id schema_id parent_object_id parent_id type type_desc is_ms_shipped";

    @Nullable
    Table find(String name) {
        return switch (name) {
            case "sys.databases" -> databases();
            case "sys.sysdatabases" ->
                new ViewBuilder<String>()
                        .fixed("name", database)
                        .fixed("dbid", SessionEnvironment.DATABASE_ID)
                        .over(List.of(database));
            case "sys.objects", "sys.all_objects" ->
                SchemaObject.columns(catalog, Function.<SchemaObject>identity())
                        .reading(needs -> Stream.concat(userObjects(), PartitionViews.tables(catalog)));
            case "sys.procedures" ->
                SchemaObject.columns(catalog, Function.<SchemaObject>identity())
                        .fixed("parent_id", null)
                        .reading(needs -> procedureObjects());
            case "sys.sysobjects" ->
                new ViewBuilder<SchemaObject>()
                        .column("name", row -> row.name().name())
                        .column("id", SchemaObject::id)
                        .column("xtype", SchemaObject::type)
                        .column("type", SchemaObject::type)
                        .reading(needs -> userObjects());
            case "sys.filegroups" ->
                new ViewBuilder<String>()
                        .column("name", row -> row)
                        .fixed("data_space_id", 1)
                        .fixed("is_default", true)
                        .over(List.of("PRIMARY"));
            case "sys.schemas" -> schemas();
            case "sys.xml_schema_collections" -> schemaCollections();
            default ->
                Optional.ofNullable(columnsOfAbsent(name))
                        .map(columns ->
                                new ViewBuilder<String>().fixed(columns, null).over(List.of()))
                        .orElse(null);
        };
    }

    /**
     * As in SQL Server, an object in a schema shows an owner only if that differs from the schema's, which is always
     * dbo.
     */
    static @Nullable Integer ownerUnlessDbo(Catalog catalog, CatalogObject object) {
        int owner = catalog.access().ownerOf(object);
        return owner == Principal.OWNER_ID ? null : owner;
    }

    /** The views of what Parley does not have, which are always empty. */
    private static @Nullable String columnsOfAbsent(String name) {
        return switch (name) {
            case "sys.tables", "sys.views", "sys.triggers", "sys.server_triggers", "sys.sequences", "sys.synonyms" ->
                OBJECT;
            case "sys.types", "sys.table_types" -> "name user_type_id schema_id is_table_type";
            case "sys.columns", "sys.indexes" -> "name object_id";
            case "sys.server_event_notifications", "sys.server_event_sessions" -> "name object_id service_name";
            case "information_schema.tables" -> "TABLE_CATALOG TABLE_SCHEMA TABLE_NAME TABLE_TYPE";
            case "information_schema.routines" ->
                "SPECIFIC_SCHEMA SPECIFIC_NAME ROUTINE_SCHEMA ROUTINE_NAME ROUTINE_TYPE";
            default -> null;
        };
    }

    private Stream<SchemaObject> userObjects() {
        return Stream.concat(
                catalog.queues().all().stream().map(queue -> SchemaObject.of(catalog, queue)), procedureObjects());
    }

    private Stream<SchemaObject> procedureObjects() {
        return procedures.entrySet().stream()
                .map(one ->
                        new SchemaObject(one.getKey(), one.getValue(), null, 0, "P", "SQL_STORED_PROCEDURE", false));
    }

    private Table databases() {
        return new ViewBuilder<String>()
                .fixed("name", database)
                .fixed("database_id", SessionEnvironment.DATABASE_ID)
                .fixed("state_desc", "ONLINE")
                .fixed("is_trustworthy_on", false)
                .fixed("is_master_key_encrypted_by_server", catalog.masterKey().isPresent())
                .fixed("service_broker_guid", instance)
                .fixed("is_broker_enabled", catalog.options().enabled())
                .fixed("is_honor_broker_priority_on", catalog.options().honorPriority())
                .column(
                        "transmission_max_messages",
                        row -> catalog.options().transmissionQuota().maxMessages())
                .column(
                        "transmission_max_bytes",
                        row -> catalog.options().transmissionQuota().maxBytes())
                .over(List.of(database));
    }

    private Table schemaCollections() {
        Schemas schemas = new Schemas(catalog);
        return new ViewBuilder<SchemaCollection>()
                .column("xml_collection_id", SchemaCollection::id)
                .column("schema_id", row -> schemas.idOf(row.name().schema()))
                .column("principal_id", row -> ownerUnlessDbo(catalog, row))
                .column("name", row -> row.name().name())
                .fixed("create_date modify_date", null)
                .over(catalog.schemaCollections().all());
    }

    private Table schemas() {
        Schemas schemas = new Schemas(catalog);
        return new ViewBuilder<String>()
                .column("name", row -> row)
                .column("schema_id", schemas::idOf)
                .fixed("principal_id", CatalogViews.OWNER)
                .reading(needs -> schemas.names());
    }
}
