package dev.parley.engine.repair;

import dev.parley.admin.BulkRepair;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.transaction.Transactions;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bulk repair with its filters so far.
 *
 * @param act completes the sentence "An operator has"
 * @param confirmation null unless the run is bound to an earlier count
 */
record BulkRequest(
        Transactions transactions,
        StoreReads reads,
        Catalogs catalogs,
        InstantSource clock,
        RepairLog log,
        String act,
        Steps steps,
        Choice choice,
        @Nullable String confirmation)
        implements BulkRepair {

    /** Lists the steps of a repair. They need be in order only once the cutoff has been counted. */
    interface Steps {
        Stream<RepairStep> list(Catalog catalog, Choice choice, Cutoff cutoff);
    }

    @Override
    public BulkRepair where(String selector) {
        return with(choice.where(selector), confirmation);
    }

    @Override
    public BulkRepair ofCause(String causeId) {
        return with(choice.ofCause(causeId), confirmation);
    }

    @Override
    public BulkRepair olderThan(Duration age) {
        return with(choice.olderThan(age), confirmation);
    }

    @Override
    public BulkRepair newerThan(Duration age) {
        return with(choice.newerThan(age), confirmation);
    }

    @Override
    public BulkRepair oneWay() {
        return with(choice.asOneWay(), confirmation);
    }

    @Override
    public BulkRepair asCounted(String counted) {
        return with(
                choice,
                Cutoff.parse(ArgumentChecks.given(counted, "confirmation")).toString());
    }

    @Override
    public Progress dryRun(Consumer<Progress> progress) {
        Cutoff cutoff = new Cutoff(clock.millis());
        RepairTally tally = new RepairTally(cutoff, progress);
        Catalog catalog = catalogs.latest();
        steps.list(catalog, choice, cutoff).forEach(step -> {
            cutoff.countOne();
            Optional<Outcome.Left> obstacle =
                    tally.heldBack(step).or(() -> reads.read(store -> step.obstacle(store, catalog)));
            tally.add(step, obstacle.isPresent() ? obstacle.get() : Outcome.DONE);
            tally.reportWhileCounting();
        });
        return tally.progress();
    }

    @Override
    public Progress run(Consumer<Progress> progress) {
        Cutoff cutoff = confirmation == null ? new Cutoff(clock.millis()) : Cutoff.parse(confirmation);
        RepairTally tally = new RepairTally(cutoff, progress);
        if (cutoff.isCounting()) {
            steps.list(catalogs.latest(), choice, cutoff).forEach(step -> {
                cutoff.countOne();
                tally.reportWhileCounting();
            });
            cutoff.finishCounting();
        }
        new RepairBatches(transactions, log.begin(act + choice.describe()), tally)
                .run(steps.list(catalogs.latest(), choice, cutoff).limit(cutoff.count()));
        return tally.progress();
    }

    private BulkRequest with(Choice narrowed, @Nullable String counted) {
        return new BulkRequest(transactions, reads, catalogs, clock, log, act, steps, narrowed, counted);
    }
}
