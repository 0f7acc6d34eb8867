package dev.parley.ops.diagnosis;

import dev.parley.admin.BranchInfo;
import dev.parley.engine.Engine;
import dev.parley.engine.Locks;
import dev.parley.engine.store.BranchId;
import dev.parley.engine.store.OpenWork;
import dev.parley.ops.diagnosis.Finding.Kind;
import dev.parley.ops.diagnosis.Finding.Severity;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Transactions that stay open: they hold groups, are in doubt, or hold vacuum back. */
record Transactions(Examination examination, List<Locks.Row> holders) {

    private static final int MOST_OF_A_KIND = 20;
    private static final int MOST_NAMED = 5;

    /** Vacuum suffers only slowly, so it gets this many times the patience. */
    private static final int VACUUM_PATIENCE = 10;

    Stream<Fault> faults() {
        Engine engine = examination.engine();
        OpenWork open = engine.store().openWork();
        return Stream.of(
                        holders.stream()
                                .filter(holder ->
                                        holder.party().branch() == null && examination.isOverdue(holder.age()))
                                .map(this::held),
                        open.prepared().stream()
                                .filter(branch -> branch.isInDoubt(examination.patience()))
                                .sorted(Comparator.comparing(OpenWork.Prepared::age)
                                        .reversed())
                                .map(this::inDoubt),
                        engine.views().branches().stream()
                                .filter(branch -> branch.state() != BranchInfo.State.PREPARED)
                                .map(this::forced),
                        open.oldestSnapshot().stream()
                                .filter(snapshot ->
                                        examination.isOverdue(snapshot.age().dividedBy(VACUUM_PATIENCE)))
                                .map(this::vacuum))
                .flatMap(faults -> faults.limit(MOST_OF_A_KIND));
    }

    private Fault held(Locks.Row holder) {
        OpenWork.Party party = holder.party();
        Thread thread = party.thread();
        String cause = "It has held %s since %s, for %s. %s"
                .formatted(groups(holder), holder.since(), Examination.words(holder.age()), waiters(holder));
        if (thread == null && party.process() == 0) {
            return Fault.error(Kind.BRANCH_IN_DOUBT, party.description(), cause, finishing(party));
        }
        String first = holder.groups().isEmpty()
                ? ""
                : ", with group " + holder.groups().get(0);
        return Fault.warning(
                        Kind.LOCK_HELD,
                        "the transaction of " + party.description() + first,
                        cause + " If it is stuck, roll it back: what it has received is delivered again.",
                        freeing(holder))
                .as(holder.waiters().isEmpty() ? Severity.WARNING : Severity.ERROR)
                .showing(Optional.ofNullable(thread).map(Transactions::whereabouts));
    }

    private Remedy freeing(Locks.Row holder) {
        if (holder.party().process() != 0) {
            return Remedy.terminating(holder.party().process(), holder.age());
        }
        return holder.groups().stream()
                .filter(group -> Locks.canRollBack(examination.engine(), group))
                .findFirst()
                .map(group -> Remedy.command(examination.engine(), "unlock", group.toString()))
                .orElse(Remedy.advice("It is the broker's own work, which waits only for its store. Check the disk."));
    }

    private Fault inDoubt(OpenWork.Prepared branch) {
        String locks = holders.stream()
                .filter(holder -> branch.id().equals(holder.party().branch()))
                .findFirst()
                .map(holder -> " It holds " + groups(holder) + ". " + waiters(holder))
                .orElse("");
        return Fault.error(
                Kind.BRANCH_IN_DOUBT,
                "XA branch " + branch.id(),
                ("It was prepared %s ago%s%s, and has not been told its outcome.%s Its transaction manager finishes it when it recovers,"
                                + " so start that server and wait a few minutes. Force it only if the manager's log is lost, and then with"
                                + " --commit in place of --rollback if the transaction's other resources have committed.")
                        .formatted(
                                Examination.words(branch.age()),
                                branch.node() == null ? "" : " on node '" + branch.node() + "'",
                                branch.orphaned() ? " by a process that has stopped" : "",
                                locks),
                forcing(branch.id()));
    }

    private Fault forced(BranchInfo branch) {
        return Fault.warning(
                        Kind.BRANCH_FORCED,
                        "XA branch " + branch.id(),
                        ("An operator forced it to %s at %s. The record stays until its transaction manager has heard of that."
                                        + " Delete it only if that manager will never run again.")
                                .formatted(
                                        branch.state() == BranchInfo.State.FORCED_COMMIT ? "commit" : "roll back",
                                        branch.since()),
                        Remedy.command(examination.engine(), "forget-branch", "--", branch.id()))
                .as(Severity.INFO);
    }

    private Fault vacuum(OpenWork.Snapshot snapshot) {
        OpenWork.Party party = snapshot.party();
        return Fault.warning(
                Kind.VACUUM_HELD_BACK,
                party.description(),
                "Its transaction has been open for %s. Until it ends, vacuum cannot remove consumed messages, and Parley gets steadily slower."
                        .formatted(Examination.words(snapshot.age())),
                party.process() != 0 ? Remedy.terminating(party.process(), snapshot.age()) : finishing(party));
    }

    private Remedy finishing(OpenWork.Party prepared) {
        return prepared.branch() != null
                ? Remedy.advice("Settle the branch, which is in doubt.")
                : Remedy.advice(
                        "Let its transaction manager recover it. If that manager's log is lost, run COMMIT PREPARED or"
                                + " ROLLBACK PREPARED in PostgreSQL, to agree with the transaction's other resources.");
    }

    private Remedy forcing(BranchId branch) {
        return Remedy.command(examination.engine(), "force-branch", "--rollback", "--", branch.toString());
    }

    private static String groups(Locks.Row holder) {
        return holder.groups().isEmpty()
                ? "conversation groups that PostgreSQL does not name"
                : (holder.groups().size() == 1 ? "conversation group " : "conversation groups ")
                        + some(holder.groups());
    }

    private static String waiters(Locks.Row holder) {
        return holder.waiters().isEmpty()
                ? "No statement is waiting for it."
                : "Waiting for it: " + some(holder.waiters()) + ".";
    }

    private static String some(List<?> all) {
        return all.stream().limit(MOST_NAMED).map(Object::toString).collect(Collectors.joining(", "))
                + (all.size() > MOST_NAMED ? " and more" : "");
    }

    private static String whereabouts(Thread thread) {
        return thread.isAlive()
                ? Stream.of(thread.getStackTrace())
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining("", "The thread that last worked in it is now here:", ""))
                : "The thread that last worked in it has ended.";
    }
}
