package dev.parley.it.benchmark.app;

/** The queues of the flat-cost scenario. Each has a service of the same name. */
public enum Backlog {
    NEAR_EMPTY("near-empty", 0, Backlog.FEW),
    LOCKED_GROUP("locked-group", Backlog.MANY, Backlog.FEW),
    WAITING_GROUPS("waiting-groups", 0, Backlog.MANY);

    private static final int FEW = 8;
    private static final int MANY = 200_000;

    public final String label;

    /** The length of the group at the head of the queue, which another transaction holds. */
    final int lockedMessages;

    /** How many groups of one message follow it. */
    final int freeGroups;

    Backlog(String label, int lockedMessages, int freeGroups) {
        this.label = label;
        this.lockedMessages = lockedMessages;
        this.freeGroups = freeGroups;
    }
}
