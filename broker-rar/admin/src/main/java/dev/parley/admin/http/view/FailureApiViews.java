package dev.parley.admin.http.view;

import dev.parley.admin.FailedMessage;
import dev.parley.admin.FailureGroup;
import dev.parley.admin.Failures;
import dev.parley.admin.RepairRecord;
import dev.parley.admin.http.exchange.Csv;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.admin.http.exchange.Response;
import dev.parley.admin.http.exchange.Role;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.failure.RootCauses;
import dev.parley.engine.view.Views;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The views of what has failed, and of what operators have done about it. Thread-safe. */
final class FailureApiViews {

    private static final ApiTable<FailureGroup> GROUPS = ApiTable.of("queue", FailureGroup::queue)
            .and("causeId", FailureGroup::causeId)
            .and("deadLetters", group -> group.count(FailedMessage.Place.DEAD_LETTER))
            .and("skipped", group -> group.count(FailedMessage.Place.SKIPPED))
            .and("parked", group -> group.count(FailedMessage.Place.PARKED))
            .and("firstAt", FailureGroup::firstAt)
            .and("lastAt", FailureGroup::lastAt)
            .confidential("cause", FailureGroup::cause);

    private static final ApiTable<FailedMessage> MESSAGES = ApiTable.of("id", FailedMessage::id)
            .and("place", FailedMessage::place)
            .and("queue", FailedMessage::queue)
            .and("service", FailedMessage::service)
            .and("conversation", FailedMessage::conversationId)
            .and("type", FailedMessage::type)
            .and("failedAt", FailedMessage::failedAt)
            .and("causeId", FailedMessage::causeId)
            .confidential("rootCause", FailedMessage::rootCause);

    private static final ApiTable<RepairRecord> LOG = ApiTable.of("at", RepairRecord::at)
            .and("operator", RepairRecord::operator)
            .and("count", RepairRecord::count)
            .confidential("act", RepairRecord::act);

    private final Views views;

    /** A full count occupies a worker for long, and the others must stay free. */
    private final Semaphore fullCounts = new Semaphore(1);

    FailureApiViews(Views views) {
        this.views = views;
    }

    Map<String, ApiView<?>> views() {
        return Map.of(
                "failed-messages",
                        ApiView.paged(
                                MESSAGES,
                                Set.of("queue", "cause"),
                                (given, role) -> new CountedQuery<>(() -> messages(given))),
                "repair-log", ApiView.paged(LOG, Set.of(), (given, role) -> views.repairLog()));
    }

    Response failures(Request request, Role role) {
        RequestArguments given = RequestArguments.ofQuery(request, Set.of("all", "format"));
        boolean csv = ApiView.isCsv(given);
        Failures failures = given.values().flag("all", false) ? countAll() : views.failures(Views.FAILURE_SAMPLE);
        List<Map<String, @Nullable Object>> rows = GROUPS.rows(failures.groups(), role);
        return csv
                ? Response.text(200, "text/csv", Csv.of(GROUPS.names(role), rows))
                        .with("Parley-Complete", String.valueOf(failures.isComplete()))
                : Response.json(200, Map.of("rows", rows, "complete", failures.isComplete()));
    }

    private Failures countAll() {
        if (!fullCounts.tryAcquire()) {
            throw new HttpStatusException(
                    409, "All failures are already being counted. Try again when that has finished.");
        }
        try {
            return views.failures();
        } finally {
            fullCounts.release();
        }
    }

    private Stream<FailedMessage> messages(RequestArguments given) {
        Optional<QualifiedName> queue = given.text("queue").map(QualifiedName::parse);
        Optional<String> cause = given.text("cause").map(RootCauses::checkedId);
        return views.failedMessages()
                .filter(message ->
                        queue.isEmpty() || queue.equals(message.queue().map(QualifiedName::parse)))
                .filter(message -> cause.isEmpty() || cause.get().equals(message.causeId()));
    }
}
