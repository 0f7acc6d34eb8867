package dev.parley.admin.metrics;

import java.util.List;

/**
 * Whether a broker can do its work.
 *
 * @param reasons a sentence for each thing that is wrong; none if it is up
 */
public record Health(Status status, List<String> reasons) {

    /** From best to worst. */
    public enum Status {
        UP,
        /** It works, but some messages will not move until an operator acts. A restart does not help. */
        DEGRADED,
        /** It is closed, or cannot read its store. */
        DOWN
    }
}
