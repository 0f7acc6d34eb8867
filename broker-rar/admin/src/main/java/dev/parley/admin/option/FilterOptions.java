package dev.parley.admin.option;

import dev.parley.admin.BulkRepair;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the messages of a bulk repair. */
public final class FilterOptions {

    @Option(
            names = "--where",
            paramLabel = "SELECTOR",
            description = "Only the messages that this JMS selector selects.")
    private @Nullable String selector;

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Only those that failed, or for move and purge arrived, at least this long ago, such as 12h.")
    private @Nullable Duration olderThan;

    @Option(
            names = "--newer-than",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "Only those that did so less than this long ago.")
    private @Nullable Duration newerThan;

    public boolean isGiven() {
        return selector != null || olderThan != null || newerThan != null;
    }

    public BulkRepair narrow(BulkRepair all) {
        BulkRepair chosen = selector == null ? all : all.where(selector);
        chosen = olderThan == null ? chosen : chosen.olderThan(olderThan);
        return newerThan == null ? chosen : chosen.newerThan(newerThan);
    }
}
