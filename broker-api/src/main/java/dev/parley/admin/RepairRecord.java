package dev.parley.admin;

import java.time.Instant;

/** One act of an operator. */
public interface RepairRecord {

    /** When it began. */
    Instant at();

    /** Who did it, as given to {@link BrokerRepairs#by}. */
    String operator();

    /** What was done, in words. It can quote a selector. */
    String act();

    /** How many messages, groups or dialogs it has changed. This is exact even if the act was cut short. */
    long count();
}
