package dev.parley.admin.diagnosis;

import dev.parley.admin.BranchInfo;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.diagnosis.Finding.Severity;
import dev.parley.engine.inspect.TransactionInspector;
import dev.parley.engine.store.OpenWork;
import dev.parley.engine.view.Locks;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds transactions that stay open too long: they hold groups, are in doubt, or hold vacuum back. */
record TransactionChecks(CheckContext context, List<Locks.Row> holders) {

    private static final int MOST_OF_A_KIND = 20;
    private static final int MOST_NAMED = 5;

    /** An old snapshot does harm only slowly, so it is reported after this many times the patience. */
    private static final int VACUUM_PATIENCE = 10;

    /** A stock WildFly needs three recovery passes, two minutes apart, unless it is asked to recover sooner. */
    private static final Duration RECOVERY_TIME = Duration.ofMinutes(5);

    private static final String UNSETTLED =
            "The client has not settled its messages, or not ended the transaction that accepted them. ";

    private static final Remedy AWAIT_RECOVERY = Remedy.advice(
            "Wait for its transaction manager, whose recovery takes up to five minutes from the server's start. If that"
                    + " server is not running, start it.");

    /** Only advice, since the right outcome depends on the transaction's other resources, which Parley cannot see. */
    private static final Remedy FORCE_BRANCH = Remedy.advice(
            "Start the server that prepared it, with the same applications, and look in its log if recovery fails. Only"
                    + " if its transaction log is lost, find out whether the transaction's other resources committed,"
                    + " and give the branch the same outcome with force-branch.");

    /** The record is all that tells a transaction manager of an outcome that differs from its own. */
    private static final Remedy FORGET_BRANCH = Remedy.advice(
            "Start the server that prepared it, whose recovery removes the record. Only if its transaction log is lost,"
                    + " check that the transaction's other resources had the same outcome, and delete the record with"
                    + " forget-branch.");

    Stream<Fault> faults() {

        return Stream.of(
                        holders.stream()
                                .filter(holder -> holder.runner().branch() == null && context.isOverdue(holder.age()))
                                .map(this::held),
                        preparedFor(context.patience()),
                        forced(),
                        transactions().oldestSnapshot().stream()
                                .filter(snapshot ->
                                        context.isOverdue(snapshot.age().dividedBy(VACUUM_PATIENCE)))
                                .map(this::vacuum))
                .flatMap(faults -> faults.limit(MOST_OF_A_KIND));
    }

    /** Reports every prepared branch, however young, because each of them blocks a migration. */
    Stream<Fault> allBranches() {
        return Stream.of(preparedFor(Duration.ZERO), forced()).flatMap(faults -> faults.limit(MOST_OF_A_KIND));
    }

    private Stream<Fault> preparedFor(Duration patience) {
        return transactions().preparedBranches().stream()
                .filter(branch -> branch.isInDoubt(patience))
                .sorted(Comparator.comparing(OpenWork.Prepared::age).reversed())
                .map(branch -> inDoubt(branch, isAwaitingRecovery(branch)));
    }

    private Stream<Fault> forced() {
        return context.broker().views().branches().stream()
                .filter(branch -> branch.state() != BranchInfo.State.PREPARED)
                .map(this::forced);
    }

    private Fault held(Locks.Row holder) {
        OpenWork.Runner runner = holder.runner();
        Thread thread = runner.thread();
        String cause = "It has held %s since %s, for %s. %s"
                .formatted(groups(holder), holder.since(), CheckContext.roughly(holder.age()), waiters(holder));
        if (thread == null && runner.process() == 0 && !holder.forClient()) {
            return hasRecoveryTimeLeft(holder.age())
                    ? Fault.warning(Kind.BRANCH_IN_DOUBT, runner.description(), cause, AWAIT_RECOVERY)
                    : Fault.error(Kind.BRANCH_IN_DOUBT, runner.description(), cause, preparedRemedy(runner));
        }
        String first = holder.groups().isEmpty()
                ? ""
                : ", with group " + holder.groups().get(0);
        return Fault.warning(
                        Kind.LOCK_HELD,
                        "the transaction of " + runner.description() + first,
                        holder.forClient() ? UNSETTLED + cause : cause,
                        holder.forClient() ? clientRemedy(holder) : unlockRemedy(holder))
                .withSeverity(holder.waiters().isEmpty() ? Severity.WARNING : Severity.ERROR)
                .withDetail(Optional.ofNullable(thread).map(TransactionChecks::stackOf));
    }

    /** Only advice, as for {@link #rollingBack}. */
    private static Remedy clientRemedy(Locks.Row holder) {
        return Remedy.advice(
                "If the client is only slow, lower its prefetch, so that it holds no more than it is working on. If it is stuck, stop it"
                        + holder.groups().stream()
                                .findFirst()
                                .map(group ->
                                        ", or roll the holder back: give group " + group + " to the command unlock")
                                .orElse("")
                        + ". Its messages are then delivered again.");
    }

    private Remedy unlockRemedy(Locks.Row holder) {
        if (holder.runner().process() != 0) {
            return rollingBack(terminating(holder.runner()));
        }
        return holder.groups().stream()
                .filter(group -> transactions().canRollBack(group))
                .findFirst()
                .map(group -> rollingBack("give group " + group + " to the command unlock"))
                .orElse(Remedy.advice("It is the broker's own work, which waits only for its store. Check the disk."));
    }

    /** Only advice, since a slow transaction looks like a stuck one, and may have ended by the time it is read. */
    private static Remedy rollingBack(String how) {
        return Remedy.advice("Let it finish, if it is only slow. A rollback undoes all its work, and what it has"
                + " received is delivered again. If it is stuck, " + how + ".");
    }

    private static String terminating(OpenWork.Runner runner) {
        return "see in pg_stat_activity that process " + runner.process()
                + " is still in that transaction, and end it with pg_terminate_backend";
    }

    /**
     * Whether recovery may still finish a branch. For another node's branch, only whether that node runs is known here.
     * That node's own diagnosis says when its recovery is overdue.
     */
    private boolean isAwaitingRecovery(OpenWork.Prepared branch) {
        boolean own = !context.openedForCommand() && transactions().isOwn(branch);
        return own
                ? hasRecoveryTimeLeft(branch.age())
                : !branch.orphaned() && (branch.node() != null || branch.age().compareTo(RECOVERY_TIME) < 0);
    }

    private boolean hasRecoveryTimeLeft(Duration prepared) {
        boolean justStarted = !context.openedForCommand()
                && context.now() - context.broker().node().openedAt() < RECOVERY_TIME.toMillis();
        return justStarted || prepared.compareTo(RECOVERY_TIME) < 0;
    }

    private Fault inDoubt(OpenWork.Prepared branch, boolean awaitingRecovery) {
        String locks = holders.stream()
                .filter(holder -> branch.id().equals(holder.runner().branch()))
                .findFirst()
                .map(holder -> " It holds " + groups(holder) + ". " + waiters(holder))
                .orElse("");
        String object = "XA branch " + branch.id();
        String cause = "It was prepared %s ago%s%s, and has not been told its outcome.%s"
                .formatted(
                        CheckContext.roughly(branch.age()),
                        branch.node() == null ? "" : " on node '" + branch.node() + "'",
                        branch.orphaned() ? " by a process that has stopped" : "",
                        locks);
        return awaitingRecovery
                ? Fault.warning(Kind.BRANCH_IN_DOUBT, object, cause, AWAIT_RECOVERY)
                : Fault.error(Kind.BRANCH_IN_DOUBT, object, cause, FORCE_BRANCH);
    }

    private Fault forced(BranchInfo branch) {
        return Fault.warning(
                        Kind.BRANCH_FORCED,
                        "XA branch " + branch.id(),
                        "An operator forced it to %s at %s. The record stays until its transaction manager has heard of that."
                                .formatted(
                                        branch.state() == BranchInfo.State.FORCED_COMMIT ? "commit" : "roll back",
                                        branch.since()),
                        FORGET_BRANCH)
                .withSeverity(Severity.INFO);
    }

    private Fault vacuum(OpenWork.Snapshot snapshot) {
        OpenWork.Runner runner = snapshot.runner();
        return Fault.warning(
                Kind.VACUUM_HELD_BACK,
                runner.description(),
                "Its transaction has been open for %s. Until it ends, vacuum cannot remove consumed messages, and Parley gets steadily slower."
                        .formatted(CheckContext.roughly(snapshot.age())),
                runner.process() == 0
                        ? preparedRemedy(runner)
                        : Remedy.advice(
                                "Let it finish, or have its owner end it. It may be a backup or another application's, and a"
                                        + " rollback undoes all its work. If it is abandoned, " + terminating(runner)
                                        + "."));
    }

    private Remedy preparedRemedy(OpenWork.Runner prepared) {
        return prepared.branch() != null
                ? Remedy.advice("Settle the branch, which is in doubt.")
                : Remedy.advice(
                        "Let its transaction manager recover it. If that manager's log is lost, run COMMIT PREPARED or"
                                + " ROLLBACK PREPARED in PostgreSQL, to agree with the transaction's other resources.");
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

    private static String stackOf(Thread thread) {
        return thread.isAlive()
                ? Stream.of(thread.getStackTrace())
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining("", "The thread that last worked in it is now here:", ""))
                : "The thread that last worked in it has ended.";
    }

    private TransactionInspector transactions() {
        return context.broker().transactions();
    }
}
