package dev.parley.tsql.views;

import dev.parley.MessageKind;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.view.OwnChanges;
import dev.parley.engine.view.Views;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Dates;
import dev.parley.tsql.value.Value;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of dialogs and their messages, with the open transaction's work laid over what is committed. */
record DialogViews(Views views, Catalog catalog, Optional<OwnChanges.Source> own) {

    private static final Instant UNSET = Dates.ZERO.toInstant(ZoneOffset.UTC);

    /** Shown for a dialog with no lifetime. SQL Server shows 68 years from the dialog's start. */
    private static final Instant NO_LIFETIME = Instant.parse("9999-12-31T23:59:59Z");

    @Nullable
    Table find(String name) {
        return switch (name) {
            case "sys.conversation_endpoints" -> endpoints();
            case "sys.conversation_groups" -> groups();
            case "sys.transmission_queue" -> transmissionQueue();
            default -> null;
        };
    }

    Table queue(QualifiedName name) {
        return QueueRows.stored(needs -> Listed.of(unconsumed(views.queue(name.toString()), needs), views), catalog);
    }

    private Table endpoints() {
        return new ViewBuilder<EndpointInfo>()
                .column("conversation_handle", EndpointInfo::handle)
                .column("conversation_id", EndpointInfo::conversationId)
                .column("is_initiator", EndpointInfo::isInitiator)
                .column("service_contract_id", row -> ViewBuilder.idOf(catalog.contracts(), row.contract()))
                .column("conversation_group_id", EndpointInfo::groupId)
                .column("service_id", row -> ViewBuilder.idOf(catalog.services(), row.service()))
                .column("lifetime", row -> row.expiresAt().orElse(NO_LIFETIME))
                .column("state", row -> row.state().code())
                .column("state_desc", EndpointInfo::state)
                .column("far_service", row -> Value.exact(row.farService()))
                .column("far_broker_instance", EndpointInfo::farBrokerInstance)
                .fixed("principal_id far_principal_id", CatalogViews.OWNER)
                .fixed("outbound_session_key_identifier inbound_session_key_identifier", new UUID(0, 0))
                .fixed("security_timestamp", UNSET)
                .column("dialog_timer", row -> row.timerAt().orElse(UNSET))
                .column("send_sequence", EndpointInfo::sendSequence)
                .fixed("last_send_tran_id end_dialog_sequence", null)
                .column("receive_sequence", EndpointInfo::receiveSequence)
                .fixed(
                        "receive_sequence_frag system_sequence first_out_of_order_sequence last_out_of_order_sequence last_out_of_order_frag",
                        null)
                .column("is_system", row -> isSystem(row.service()))
                .column("priority", row -> ViewBuilder.tiny(row.priority()))
                .reading(this::endpoints);
    }

    private Stream<EndpointInfo> endpoints(Table.Needs needs) {
        Stream<EndpointInfo> committed = narrowed(views.endpoints(), needs).stream();
        return changesFor(needs).map(changes -> changes.endpoints(committed)).orElse(committed);
    }

    private Table groups() {
        return new ViewBuilder<Map.Entry<UUID, String>>()
                .column("conversation_group_id", Map.Entry::getKey)
                .column("service_id", row -> ViewBuilder.idOf(catalog.services(), row.getValue()))
                .column("is_system", row -> isSystem(row.getValue()))
                .reading(needs -> own.isPresent()
                        ? endpoints(needs)
                                .map(row -> Map.entry(row.groupId(), row.service()))
                                .distinct()
                        : views.groups().stream().map(row -> Map.entry(row.id(), row.service())));
    }

    private Table transmissionQueue() {
        return new ViewBuilder<Listed<MessageInfo>>()
                .column("conversation_handle", row -> row.message().endpoint().handle())
                .column(
                        "to_service_name",
                        row -> Value.exact(row.message().endpoint().farService()))
                .column("to_broker_instance", row -> row.message().endpoint().farBrokerInstance())
                .column(
                        "from_service_name",
                        row -> Value.exact(row.message().endpoint().service()))
                .column(
                        "service_contract_name",
                        row -> Value.exact(row.message().endpoint().contract()))
                .column("enqueue_time", row -> row.message().enqueuedAt())
                .column("message_sequence_number", row -> row.message().sequenceNumber())
                .column("message_type_name", row -> Value.exact(row.message().type()))
                .column("is_conversation_error", row -> row.message().kind() == MessageKind.ERROR)
                .column("is_end_of_dialog", row -> row.message().kind() == MessageKind.END_DIALOG)
                .column("message_body", Listed::body)
                .column(
                        "transmission_status",
                        row -> row.message().transmissionStatus().orElse(""))
                .column(
                        "priority",
                        row -> ViewBuilder.tiny(row.message().endpoint().priority()))
                .readingAtOnce(needs -> Listed.of(narrowed(views.transmissionQueue(), needs).stream(), views));
    }

    private Stream<MessageInfo> unconsumed(DialogQuery<MessageInfo> messages, Table.Needs needs) {
        Optional<OwnChanges> changes = changesFor(needs);
        return narrowed(messages, needs).stream()
                .filter(message -> changes.isEmpty() || !changes.get().hasConsumed(message));
    }

    private Optional<OwnChanges> changesFor(Table.Needs needs) {
        return own.map(source -> source.to(dialogIn(needs), groupIn(needs)));
    }

    private static Optional<UUID> dialogIn(Table.Needs needs) {
        return needs.required().apply("conversation_handle").map(handle -> handle.uuid());
    }

    private static Optional<UUID> groupIn(Table.Needs needs) {
        return needs.required().apply("conversation_group_id").map(group -> group.uuid());
    }

    private static <T> DialogQuery<T> narrowed(DialogQuery<T> all, Table.Needs needs) {
        DialogQuery<T> query = needs.readsBodies() ? all : all.withoutBodies();
        return dialogIn(needs)
                .map(query::onDialog)
                .or(() -> groupIn(needs).map(query::inGroup))
                .orElse(query);
    }

    private boolean isSystem(String service) {
        return catalog.services().find(service).filter(Service::isBuiltIn).isPresent();
    }
}
