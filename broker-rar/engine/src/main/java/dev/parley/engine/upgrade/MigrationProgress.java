package dev.parley.engine.upgrade;

import java.util.Locale;
import java.util.function.Consumer;

/** Reports a migration's progress through a large store, at every tenth. For one thread. */
public final class MigrationProgress {

    /** A store with fewer messages is migrated so quickly that nothing is reported. */
    private static final long LARGE = 5_000;

    private final long total;
    private final Consumer<String> report;
    private long done;

    public MigrationProgress(long total, Consumer<String> report) {
        this.total = total;
        this.report = report;
    }

    public void add(int messages) {
        long before = done;
        done += messages;
        if (total >= LARGE && done * 10 / total > before * 10 / total) {
            report.accept(String.format(Locale.ROOT, "Converted %,d of %,d messages.", done, total));
        }
    }
}
