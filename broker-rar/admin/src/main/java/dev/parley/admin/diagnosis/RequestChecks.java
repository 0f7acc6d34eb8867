package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.node.RequestSources;
import dev.parley.engine.sql.OldestRequest;
import dev.parley.engine.sql.WaitingRequests;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds requests that do not become messages, by the name of their source. */
record RequestChecks(CheckContext context, Map<String, WaitingRequests> sources) {

    private static final Remedy WATCH = Remedy.advice(
            "If their number falls, wait: the broker is working through them. If not, look for a failure in the log of each server.");

    Stream<Fault> faults() {
        return sources.entrySet().stream().flatMap(source -> faultOf(source.getKey(), source.getValue()).stream());
    }

    private Optional<Fault> faultOf(String source, WaitingRequests waiting) {
        boolean overdue = waiting.count() > 0 && context.isOverdue(waiting.oldest());
        boolean fromSql = source.equals(RequestSources.SQL);
        String object = fromSql ? "the requests from SQL" : "the requests of source '" + source + "'";
        String figures = waiting.reachable()
                ? "%s for %s. Nothing is lost."
                        .formatted(
                                waiting.count() == 1 ? "One has waited" : waiting.count() + " wait, the oldest",
                                CheckContext.roughly(waiting.oldest()))
                : "The source cannot be read.";
        if (waiting.obstacle().isPresent()) {
            WaitingRequests.Obstacle obstacle = waiting.obstacle().get();
            return Optional.of(Fault.error(Kind.REQUESTS_WAITING, object, figures, Remedy.advice(obstacle.remedy()))
                    .withSentence(obstacle.cause())
                    .withDetail(obstacle.detail())
                    .withSeverity(overdue || !waiting.reachable() ? Severity.ERROR : Severity.WARNING));
        }
        if (!overdue) {
            return Optional.empty();
        }
        return fromSql
                ? context.broker().requests().oldest().map(oldest -> explained(object, figures, oldest))
                : Optional.of(Fault.warning(Kind.REQUESTS_WAITING, object, figures, WATCH));
    }

    private Fault explained(String object, String figures, OldestRequest oldest) {
        String cause = figures + " The oldest is "
                + (oldest.dialog() == null ? "a post to" : "for dialog " + oldest.dialog() + " of") + " service '"
                + oldest.service() + "'.";
        if (context.openedForCommand() && !context.broker().requests().isAnyNodeServing()) {
            return Fault.error(
                    Kind.REQUESTS_WAITING,
                    object,
                    cause + " No broker is running on this store, and only a running one applies them.",
                    Remedy.advice("Start the server, or parley-cli serve."));
        }
        if (oldest.lockedGroup() == null) {
            return Fault.warning(Kind.REQUESTS_WAITING, object, cause + " A broker is running.", WATCH);
        }
        return Fault.warning(
                Kind.REQUESTS_WAITING,
                object,
                cause + " A transaction holds its conversation group " + oldest.lockedGroup() + ".",
                Remedy.advice("Let that transaction end, and the requests follow. If it is stuck, a finding "
                        + Kind.LOCK_HELD + " or " + Kind.BRANCH_IN_DOUBT + " says how to end it."));
    }
}
