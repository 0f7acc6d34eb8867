package dev.parley.admin.option;

import dev.parley.admin.BulkRepair;
import dev.parley.engine.failure.RootCauses;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that chooses failed messages by their root cause. */
public final class CauseOption {

    @Option(
            names = "--cause",
            paramLabel = "ID",
            description = "Only this cause, by the id that the command failures shows.")
    private @Nullable String causeId;

    public Optional<String> id() {
        return Optional.ofNullable(causeId).map(RootCauses::checkedId);
    }

    public BulkRepair narrow(BulkRepair all) {
        return id().map(all::ofCause).orElse(all);
    }
}
