package dev.parley.broker.simulation;

/** What the store holds or has counted disagrees with the {@link Ledger}. */
final class Discrepancy extends AssertionError {
    private static final long serialVersionUID = 1L;

    Discrepancy(Object subject, String problem) {
        super(subject + " " + problem + ".");
    }

    static void unless(boolean holds, Object subject, String problem) {
        if (!holds) {
            throw new Discrepancy(subject, problem);
        }
    }
}
