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

    /** Lists the steps of a repair. A count needs no order, which is cheaper. */
    interface Steps {
        Stream<RepairStep> list(Catalog catalog, Choice choice, Cutoff cutoff, boolean inOrder);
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
        Cutoff.parse(ArgumentChecks.given(counted, "confirmation"), act);
        return with(choice, counted);
    }

    @Override
    public Progress dryRun(Consumer<Progress> progress) {
        return foresee(newCutoff(), progress);
    }

    @Override
    public Progress run(Consumer<Progress> progress) {
        Cutoff cutoff = newCutoff();
        RepairTally tally = new RepairTally(cutoff, progress);
        if (confirmation == null) {
            steps.list(catalogs.latest(), choice, cutoff, false).forEach(step -> tally.choose(step.count()));
            cutoff.finishCounting();
        } else {
            Progress now = foresee(
                    cutoff,
                    counting ->
                            tally.choose(counting.chosen() - tally.progress().chosen()));
            if (now.done() > cutoff.allowed()) {
                throw ArgumentChecks.invalid(
                        "%d messages were counted, and there are now %d. Nothing is changed. Count them again."
                                .formatted(cutoff.allowed(), now.done()));
            }
            tally.choose(now.chosen() - tally.progress().chosen());
        }
        new RepairBatches(transactions, log.begin(act + choice.describe()), tally)
                .run(steps.list(catalogs.latest(), choice, cutoff, true));
        return tally.progress();
    }

    private Cutoff newCutoff() {
        return confirmation == null ? new Cutoff(clock.millis(), act) : Cutoff.parse(confirmation, act);
    }

    private Progress foresee(Cutoff cutoff, Consumer<Progress> progress) {
        RepairTally tally = new RepairTally(cutoff, progress);
        Catalog catalog = catalogs.latest();
        steps.list(catalog, choice, cutoff, false).forEach(step -> {
            Optional<Outcome.Left> obstacle =
                    tally.heldBack(step).or(() -> reads.read(store -> step.obstacle(store, catalog)));
            tally.add(step, obstacle.isPresent() ? obstacle.get() : Outcome.DONE);
            tally.choose(step.count());
        });
        return tally.progress();
    }

    private BulkRequest with(Choice narrowed, @Nullable String counted) {
        return new BulkRequest(transactions, reads, catalogs, clock, log, act, steps, narrowed, counted);
    }
}
