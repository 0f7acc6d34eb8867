package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;

/** ALTER DATABASE SET TRANSMISSION_QUEUE, with the {@link QuotaOptions} that it gives. */
public record TransmissionQuotaDefinition(ScriptPosition at, Map<String, String> options) implements PlainDefinition {

    @Override
    public Subject subject() {
        return Subject.DATABASE;
    }

    @Override
    public boolean creates() {
        return false;
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return Optional.of(0);
    }

    @Override
    public void execute(Draft draft) {
        set(draft, options);
    }

    @Override
    public void alter(Draft draft, String option) {
        set(draft, Map.of(option, valueOf(option)));
    }

    private static void set(Draft draft, Map<String, String> changes) {
        draft.limitTransmissionQueue(QuotaOptions.changed(draft.transmissionQuota(), changes));
    }
}
