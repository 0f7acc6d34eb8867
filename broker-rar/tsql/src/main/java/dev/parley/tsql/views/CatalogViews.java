package dev.parley.tsql.views;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.ExecuteAs;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.SentBy;
import dev.parley.engine.catalog.object.Service;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Value;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The views of the broker's definitions. */
record CatalogViews(Catalog catalog) {

    static final int OWNER = Principal.OWNER_ID;

    /** What SQL Server shows in place of a user's id for EXECUTE AS OWNER. */
    private static final int EXECUTE_AS_OWNER = -2;

    private record Usage(int contract, int type, SentBy sentBy) {}

    @Nullable
    Table find(String name) {
        return switch (name) {
            case "sys.service_message_types" -> messageTypes();
            case "sys.message_type_xml_schema_collection_usages" ->
                new ViewBuilder<MessageType>()
                        .column("message_type_id", MessageType::id)
                        .column("xml_collection_id", MessageType::schemaCollection)
                        .reading(needs ->
                                catalog.messageTypes().all().stream().filter(type -> type.schemaCollection() != null));
            case "sys.service_contracts" ->
                owned("service_contract_id", Contract::name)
                        .over(catalog.contracts().all());
            case "sys.service_contract_message_usages" -> messageUsages();
            case "sys.services" ->
                owned("service_id", Service::name)
                        .column("service_queue_id", Service::queue)
                        .over(catalog.services().all());
            case "sys.service_contract_usages" -> contractUsages();
            case "sys.service_queue_usages" ->
                new ViewBuilder<Service>()
                        .column("service_id", Service::id)
                        .column("service_queue_id", Service::queue)
                        .over(catalog.services().all());
            case "sys.service_queues" -> queues();
            case "sys.conversation_priorities" -> priorities();
            case "sys.event_notifications" -> notifications();
            case "sys.events" -> events();
            default -> null;
        };
    }

    private <T extends CatalogObject> ViewBuilder<T> owned(String id, Function<T, String> name) {
        return new ViewBuilder<T>()
                .column("name", row -> Value.exact(name.apply(row)))
                .column(id, CatalogObject::id)
                .column("principal_id", catalog.access()::ownerOf);
    }

    private Table messageTypes() {
        return owned("message_type_id", MessageType::name)
                .column("validation", row -> ViewBuilder.code(row.validation()))
                .column("validation_desc", row -> switch (row.validation()) {
                    case NONE -> "BINARY";
                    case EMPTY -> "EMPTY";
                    case WELL_FORMED_XML, VALID_XML -> "XML";
                })
                .column("xml_collection_id", MessageType::schemaCollection)
                .over(catalog.messageTypes().all());
    }

    private Table messageUsages() {
        return new ViewBuilder<Usage>()
                .column("service_contract_id", Usage::contract)
                .column("message_type_id", Usage::type)
                .column("is_sent_by_initiator", row -> row.sentBy().allows(true))
                .column("is_sent_by_target", row -> row.sentBy().allows(false))
                .reading(needs -> catalog.contracts().all().stream()
                        .flatMap(contract -> new TreeMap<>(contract.messageTypes())
                                .entrySet().stream()
                                        .map(type -> new Usage(contract.id(), type.getKey(), type.getValue()))));
    }

    private Table contractUsages() {
        return new ViewBuilder<Map.Entry<Integer, Integer>>()
                .column("service_id", Map.Entry::getKey)
                .column("service_contract_id", Map.Entry::getValue)
                .reading(needs -> catalog.services().all().stream()
                        .flatMap(service -> service.contracts().stream()
                                .sorted()
                                .map(contract -> Map.entry(service.id(), contract))));
    }

    private Table queues() {
        return SchemaObject.columns(catalog, (Queue row) -> SchemaObject.of(catalog, row))
                .column(
                        "max_readers",
                        row -> requireNonNullElse(row.activation().maxReaders(), 0))
                .column("activation_procedure", row -> row.activation().procedure())
                .column(
                        "execute_as_principal_id",
                        row -> Optional.ofNullable(row.activation().executeAs()).flatMap(this::executeAs))
                .column(
                        "is_activation_enabled",
                        row -> row.activation().enabled() && !row.activation().equals(Queue.Activation.UNSPECIFIED))
                .column("is_receive_enabled", Queue::enabled)
                .column("is_enqueue_enabled", Queue::enabled)
                .column("is_retention_enabled", Queue::retention)
                .column(
                        "is_poison_message_handling_enabled",
                        row -> row.poisonHandling().enabled())
                .column("max_messages", row -> row.quota().maxMessages())
                .column("max_bytes", row -> row.quota().maxBytes())
                .over(catalog.queues().all());
    }

    private Optional<Integer> executeAs(ExecuteAs clause) {
        if (clause instanceof ExecuteAs.User user) {
            return catalog.access().user(user.name()).stream().boxed().findFirst();
        }
        return Optional.of(clause == ExecuteAs.Keyword.OWNER ? EXECUTE_AS_OWNER : OWNER);
    }

    private Table priorities() {
        return new ViewBuilder<Priority>()
                .column("priority_id", Priority::id)
                .column("name", row -> row.name().text())
                .column("service_contract_id", row -> row.criteria().contract())
                .column("local_service_id", row -> row.criteria().localService())
                .column("remote_service_name", row -> Value.exact(row.criteria().remoteService()))
                .column("priority", row -> ViewBuilder.tiny(row.level()))
                .over(catalog.priorities().all());
    }

    private Table notifications() {
        return new ViewBuilder<EventNotification>()
                .column("name", row -> row.name().text())
                .column("object_id", EventNotification::id)
                .fixed("parent_class", ViewBuilder.tiny(1))
                .fixed("parent_class_desc", "OBJECT_OR_COLUMN")
                .column("parent_id", EventNotification::queue)
                .fixed("create_date modify_date", null)
                .column("service_name", row -> Value.exact(row.service()))
                .fixed("broker_instance", "current database")
                .fixed("principal_id", OWNER)
                .fixed("creator_sid", null)
                .over(catalog.notifications().all());
    }

    private Table events() {
        return new ViewBuilder<Map.Entry<Integer, EventNotification.Event>>()
                .column("object_id", Map.Entry::getKey)
                .column("type_desc", Map.Entry::getValue)
                .reading(needs -> catalog.notifications().all().stream()
                        .flatMap(row -> row.events().stream().sorted().map(event -> Map.entry(row.id(), event))));
    }
}
