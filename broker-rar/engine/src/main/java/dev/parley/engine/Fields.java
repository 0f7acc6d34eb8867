package dev.parley.engine;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.TaggedValues;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A list of values as the envelope of a note. Their order is a stored format, to which a later one may add. */
final class Fields {

    private final List<@Nullable Object> values = new ArrayList<>();

    Fields(Content note) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(note.envelope()))) {
            while (in.available() > 0) {
                values.add(TaggedValues.read(in));
            }
        } catch (IOException e) {
            throw new BrokerException(BrokerException.STORE_FAILED, "A stored note is damaged: " + e, e);
        }
    }

    /** A UUID or an enum is kept as text. */
    static Content encode(byte[] body, @Nullable Object... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (Object value : values) {
                TaggedValues.write(out, value instanceof UUID || value instanceof Enum<?> ? value.toString() : value);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Content(body, bytes.toByteArray());
    }

    <T> T next(Class<T> type) {
        return type.cast(requireNonNull(values.remove(0)));
    }

    String text() {
        return next(String.class);
    }

    UUID id() {
        return UUID.fromString(text());
    }

    long number() {
        return next(Number.class).longValue();
    }
}
