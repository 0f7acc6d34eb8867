package dev.parley.admin;

import java.util.List;

/** All that waits for an operator: dead letters, skipped messages and parked groups. */
public interface Failures {

    /** By queue and root cause, the largest first. Beyond 1,000 groups, each queue has one group for all further causes. */
    List<FailureGroup> groups();

    /** False if a limit has left messages uncounted. */
    boolean isComplete();
}
