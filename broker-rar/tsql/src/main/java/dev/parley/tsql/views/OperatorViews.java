package dev.parley.tsql.views;

import dev.parley.admin.ActivatedTask;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.QueueMonitor;
import dev.parley.admin.SkippedMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.view.Views;
import dev.parley.tsql.expression.SessionEnvironment;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.value.Value;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The views of readers, and of what poison handling has set aside. */
record OperatorViews(Views views, Catalog catalog) {

    @Nullable
    Table find(String name) {
        return switch (name) {
            case "sys.dm_broker_queue_monitors" -> monitors();
            case "sys.dm_broker_activated_tasks" -> tasks();
            case "parley.parked_groups" -> parkedGroups();
            case "parley.skipped_messages" -> skippedMessages();
            default -> null;
        };
    }

    private Table monitors() {
        return new ViewBuilder<QueueMonitor>()
                .fixed("database_id", SessionEnvironment.DATABASE_ID)
                .column("queue_id", row -> queue(row.queue()).map(Queue::id))
                .column("state", QueueMonitor::state)
                .column("last_empty_rowset_time", QueueMonitor::lastEmptyAt)
                .column("last_activated_time", QueueMonitor::lastActivatedAt)
                .column("tasks_waiting", QueueMonitor::tasksWaiting)
                .reading(needs -> views.queueMonitors().stream());
    }

    private Table tasks() {
        return new ViewBuilder<ActivatedTask>()
                .column("spid", ActivatedTask::id)
                .fixed("database_id", SessionEnvironment.DATABASE_ID)
                .column("queue_id", row -> queue(row.queue()).map(Queue::id))
                .column("procedure_name", ActivatedTask::listener)
                .column(
                        "execute_as",
                        row -> catalog.access().user(row.user()).stream()
                                .boxed()
                                .findFirst())
                .reading(needs -> views.activatedTasks().stream());
    }

    private Table parkedGroups() {
        return new ViewBuilder<ParkedGroup>()
                .column("conversation_group_id", ParkedGroup::id)
                .column("service_name", row -> Value.exact(row.service()))
                .column("conversation_handle", ParkedGroup::dialog)
                .column("message_sequence_number", ParkedGroup::sequenceNumber)
                .column("message_type_name", row -> Value.exact(row.type()))
                .column("parked_time", ParkedGroup::parkedAt)
                .column("cause", ParkedGroup::cause)
                .column("message_id", ParkedGroup::messageId)
                .reading(needs -> views.parkedGroups().stream());
    }

    private Table skippedMessages() {
        return new ViewBuilder<Listed<SkippedMessage>>()
                .column("skipped_message_id", row -> row.message().id())
                .column("conversation_handle", row -> row.message().dialog())
                .column("conversation_id", row -> row.message().conversationId())
                .column("service_name", row -> Value.exact(row.message().service()))
                .column("far_service", row -> Value.exact(row.message().farService()))
                .column(
                        "service_contract_name",
                        row -> Value.exact(row.message().contract()))
                .column("message_sequence_number", row -> row.message().sequenceNumber())
                .column("message_type_name", row -> Value.exact(row.message().type()))
                .column("message_body", Listed::body)
                .column("skipped_time", row -> row.message().skippedAt())
                .column("cause", row -> row.message().lastFailure())
                .column("reason", row -> row.message().reason())
                .column("attempts", row -> row.message().failures())
                .column("root_cause", row -> row.message().rootCause())
                .readingAtOnce(needs -> Listed.of(views.skippedMessages(needs.readsBodies()).stream(), views));
    }

    private Optional<Queue> queue(String name) {
        return catalog.queues().find(QualifiedName.parse(name));
    }
}
