package dev.parley.it.benchmark.growth;

/** What one row cost in one trial, and the most live heap meanwhile. */
record Cost(Rule rule, String unit, double amount, long heapBytes) {
    /** Noise only ever adds to a cost, but any trial may be the one that catches the heap's peak. */
    Cost merge(Cost other) {
        return new Cost(rule, unit, Math.min(amount, other.amount), Math.max(heapBytes, other.heapBytes));
    }
}
