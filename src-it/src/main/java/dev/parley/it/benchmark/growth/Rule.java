package dev.parley.it.benchmark.growth;

/** How a cost may grow when the size of its job grows tenfold. */
public enum Rule {
    /** The size is the amount of work. */
    LINEAR(15),
    /** The size is that of a backlog, or the number of other objects, which the work ignores. */
    FLAT(3);

    final int limit;

    Rule(int limit) {
        this.limit = limit;
    }
}
