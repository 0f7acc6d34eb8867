package dev.parley.engine.failure;

import static java.util.Objects.requireNonNullElse;

import dev.parley.admin.FailedMessage;
import dev.parley.engine.message.Received;
import dev.parley.engine.removal.DeadLetter;
import dev.parley.engine.removal.SetAsideMessage;
import dev.parley.engine.selector.MessageFields;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A dead letter, a skipped message or a parked group's poison message. Its body has not been read. */
public record Failure(Place place, SetAsideMessage kept, Optional<String> queue) implements FailedMessage {

    @Override
    public UUID id() {
        return kept.id();
    }

    @Override
    public String service() {
        return kept.service();
    }

    @Override
    public Optional<UUID> conversationId() {
        return kept.facts().isPlain() ? Optional.empty() : Optional.of(kept.conversationId());
    }

    @Override
    public String type() {
        return kept.type();
    }

    @Override
    public Instant failedAt() {
        return kept.skippedAt();
    }

    @Override
    public String rootCause() {
        return kept.rootCause();
    }

    @Override
    public String causeId() {
        return RootCauses.idOf(kept.rootCause());
    }

    /** What a selector sees: the original message's fields, and the headers of a dead letter. */
    public Map<String, Object> fields() {
        Map<String, Object> fields = MessageFields.of(new Received(
                kept.facts(), requireNonNullElse(kept.addressee().group(), kept.dialog()), kept.message()));
        fields.putAll(DeadLetter.headersOf(kept));
        return fields;
    }
}
