package dev.parley.it.benchmark.growth;

import java.util.Locale;

/** The stores that the jobs run on. */
public enum StoreKind {
    EMBEDDED,
    POSTGRES;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
