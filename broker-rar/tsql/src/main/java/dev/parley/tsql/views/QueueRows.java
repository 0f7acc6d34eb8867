package dev.parley.tsql.views;

import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.Message;
import dev.parley.engine.transaction.Statements;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.BodyValues;
import dev.parley.tsql.value.Value;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** The columns of a queue, which SELECT and RECEIVE share. */
public final class QueueRows {

    private record Side(int priority, UUID group, UUID handle, String service, String contract) {}

    private record Row(
            int status, long order, Side side, long sequence, Message.Label label, Value body, Instant enqueuedAt) {}

    private QueueRows() {}

    public static Table none(Catalog catalog) {
        return view(catalog).over(List.of());
    }

    /**
     * The rows of a RECEIVE.
     *
     * @param statements of the transaction that has received the messages
     */
    public static Table received(List<Received> messages, Statements statements, Catalog catalog) {
        return view(catalog)
                .over(messages.stream()
                        .map(message -> row(
                                message, statements.priorityOf(message.dialog().handle())))
                        .toList());
    }

    static Table stored(Function<Table.Needs, Stream<Listed<MessageInfo>>> messages, Catalog catalog) {
        return view(catalog).reading(needs -> messages.apply(needs).map(QueueRows::row));
    }

    private static ViewBuilder<Row> view(Catalog catalog) {
        return new ViewBuilder<Row>()
                .column("status", row -> ViewBuilder.tiny(row.status()))
                .column("priority", row -> ViewBuilder.tiny(row.side().priority()))
                .column("queuing_order", Row::order)
                .column("conversation_group_id", row -> row.side().group())
                .column("conversation_handle", row -> row.side().handle())
                .column("message_sequence_number", Row::sequence)
                .column("service_name", row -> Value.exact(row.side().service()))
                .column(
                        "service_id",
                        row -> ViewBuilder.idOf(catalog.services(), row.side().service()))
                .column("service_contract_name", row -> Value.exact(row.side().contract()))
                .column(
                        "service_contract_id",
                        row -> ViewBuilder.idOf(catalog.contracts(), row.side().contract()))
                .column("message_type_name", row -> Value.exact(row.label().type()))
                .column(
                        "message_type_id",
                        row -> ViewBuilder.idOf(
                                catalog.messageTypes(), row.label().type()))
                .column("validation", row -> ViewBuilder.code(row.label().validation()))
                .column("message_body", Row::body)
                .column("message_enqueue_time", Row::enqueuedAt);
    }

    private static Row row(Received received, int priority) {
        DialogFacts dialog = received.dialog();
        Message message = received.message();
        Side side = new Side(priority, received.group(), dialog.handle(), dialog.service(), dialog.contract());
        return new Row(
                1,
                message.arrival(),
                side,
                message.sequence(),
                message.label(),
                BodyValues.valueOf(message.content().body(), Envelope.encodingOf(message.content())),
                Instant.ofEpochMilli(message.enqueuedAt()));
    }

    private static Row row(Listed<MessageInfo> listed) {
        MessageInfo message = listed.message();
        EndpointInfo dialog = message.endpoint();
        int status = switch (message.status()) {
            case RETAINED_RECEIVED -> 0;
            case READY -> 1;
            case PARKED, DELAYED, IN_TRANSMISSION -> 2;
            case RETAINED_SENT -> 3;
        };
        Side side = new Side(dialog.priority(), dialog.groupId(), dialog.handle(), dialog.service(), dialog.contract());
        Message.Label label = new Message.Label(message.kind(), message.type(), message.validation());
        return new Row(
                status,
                message.queuingOrder(),
                side,
                message.sequenceNumber(),
                label,
                listed.body(),
                message.enqueuedAt());
    }
}
