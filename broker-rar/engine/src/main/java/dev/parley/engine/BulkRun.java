package dev.parley.engine;

import dev.parley.MessageKind;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.Query;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.remote.Handles;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Span;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pass of a {@link BulkEnding} over the dialogs. For one thread. */
final class BulkRun {

    private static final Logger LOG = LoggerFactory.getLogger(BulkRun.class);
    private static final int PAGE = 1_000;

    /** Few enough that readers hardly wait, and that PostgreSQL keeps their subtransactions in memory. */
    private static final int DIALOGS_PER_TRANSACTION = 50;

    private record Tally(long examined, long ended, long spared, long locked) implements BulkEnd.Progress {
        static final Tally NONE = new Tally(0, 0, 0, 0);
        static final Tally ENDED = new Tally(0, 1, 0, 0);
        static final Tally SPARED = new Tally(0, 0, 1, 0);
        static final Tally LOCKED = new Tally(0, 0, 0, 1);

        Tally plus(Tally more) {
            return new Tally(examined + more.examined, ended + more.ended, spared + more.spared, locked + more.locked);
        }
    }

    private final BulkEnding order;
    private final Engine engine;
    private final boolean dry;
    private final long startedAt;
    private Tally tally = Tally.NONE;

    BulkRun(BulkEnding order, boolean dry) {
        this.order = order;
        this.dry = dry;
        engine = order.engine();
        startedAt = engine.now();
    }

    BulkEnd.Progress over(Query<EndpointInfo> endpoints, Consumer<BulkEnd.Progress> progress) {
        try {
            Optional<Query.Page<EndpointInfo>> page = Optional.of(endpoints.page(PAGE));
            while (page.isPresent()) {
                work(page.get().rows());
                progress.accept(tally);
                page = page.get().next().map(next -> endpoints.page(PAGE, next));
            }
            return tally;
        } finally {
            if (!dry && tally.ended() > 0) {
                log();
            }
        }
    }

    private void work(List<EndpointInfo> page) {
        List<UUID> chosen =
                page.stream().filter(this::matches).map(EndpointInfo::handle).toList();
        for (int from = 0; from < chosen.size(); from += DIALOGS_PER_TRANSACTION) {
            List<UUID> batch = chosen.subList(from, Math.min(chosen.size(), from + DIALOGS_PER_TRANSACTION));
            tally = tally.plus(engine.runAlone(statements ->
                    batch.stream().map(handle -> end(statements, handle)).reduce(Tally.NONE, Tally::plus)));
        }
        tally = tally.plus(new Tally(page.size(), 0, 0, 0));
    }

    /** The broker's own dialogs, which carry events, are its own to end. */
    private boolean matches(EndpointInfo endpoint) {
        Duration age = Duration.ofMillis(Math.max(0, startedAt - Handles.begunAt(endpoint.conversationId())));
        return order.states().contains(endpoint.state())
                && age.compareTo(order.age()) >= 0
                && !OneShot.isHandle(endpoint.handle())
                && engine.catalogs()
                        .current()
                        .services()
                        .find(endpoint.service())
                        .filter(Service::isBuiltIn)
                        .isEmpty();
    }

    private Tally end(Statements statements, UUID handle) {
        if (!dry && !statements.tryDialog(handle)) {
            return Tally.LOCKED;
        }
        if (!dry && !(statements.exists(handle) && order.states().contains(statements.stateOf(handle)))) {
            return Tally.NONE;
        }
        if (!order.discards() && hasUnreceived(statements, handle)) {
            return Tally.SPARED;
        }
        if (!dry) {
            statements.end(handle, order.ending());
        }
        return Tally.ENDED;
    }

    private static boolean hasUnreceived(Statements statements, UUID handle) {
        return statements.store().messages(new Span(Box.QUEUE, handle, 0, Long.MAX_VALUE), Budget.of(1)).stream()
                .anyMatch(message -> message.kind() == MessageKind.APPLICATION);
    }

    private void log() {
        LOG.warn(
                "An operator has ended {} dialogs of {} in the states {}, begun at least {} ago{}{}.",
                tally.ended(),
                order.service() == null ? "any service" : "service '" + order.service() + "'",
                order.states(),
                order.age(),
                order.ending() instanceof Ending.WithError failure
                        ? ", with error " + failure.error().code()
                        : order.ending() instanceof Ending.WithCleanup ? ", with cleanup" : "",
                order.discards() ? ", discarding their messages" : "");
    }
}
