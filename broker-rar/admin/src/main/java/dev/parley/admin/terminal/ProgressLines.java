package dev.parley.admin.terminal;

import java.time.Duration;

/**
 * Prints a line of progress each second. It goes to standard output on purpose. When a broker runs the command, a failed
 * write is how it learns that the operator has pressed Ctrl-C.
 */
public final class ProgressLines {

    private static final long INTERVAL_NANOS = Duration.ofSeconds(1).toNanos();

    private final Terminal terminal;
    private long printedAt = System.nanoTime();

    public ProgressLines(Terminal terminal) {
        this.terminal = terminal;
    }

    public void report(String soFar) {
        if (System.nanoTime() - printedAt >= INTERVAL_NANOS) {
            printedAt = System.nanoTime();
            terminal.println(soFar + " so far.");
        }
    }
}
