package dev.parley.engine.upgrade;

import dev.parley.BrokerException;
import dev.parley.engine.model.TaggedValues;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the values of a note. Format 1 kept all its records as notes, whose values have an order but no names. */
final class NoteFields {

    private final List<@Nullable Object> values = new ArrayList<>();

    NoteFields(byte[] envelope) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(envelope))) {
            while (in.available() > 0) {
                values.add(TaggedValues.read(in));
            }
        } catch (IOException e) {
            throw damaged(e.toString(), e);
        }
    }

    /** A UUID or an enum is kept as text. */
    static byte[] encode(@Nullable Object... values) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            for (Object value : values) {
                TaggedValues.write(out, value instanceof UUID || value instanceof Enum<?> ? value.toString() : value);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    <T> T next(Class<T> type) {
        Object value = take();
        if (!type.isInstance(value)) {
            throw damaged("a value is no " + type.getSimpleName(), null);
        }
        return type.cast(value);
    }

    String text() {
        return next(String.class);
    }

    UUID id() {
        return parsed(UUID::fromString);
    }

    <E extends Enum<E>> E constant(Class<E> type) {
        return parsed(name -> Enum.valueOf(type, name));
    }

    @Nullable
    String optionalText() {
        return values.isEmpty() || values.get(0) != null ? text() : (String) take();
    }

    boolean flag() {
        return next(Boolean.class);
    }

    long number() {
        return next(Number.class).longValue();
    }

    private <T> T parsed(Function<String, T> parser) {
        try {
            return parser.apply(text());
        } catch (IllegalArgumentException e) {
            throw damaged(e.toString(), e);
        }
    }

    private @Nullable Object take() {
        if (values.isEmpty()) {
            throw damaged("it ends too early", null);
        }
        return values.remove(0);
    }

    static BrokerException damaged(String how, @Nullable Exception cause) {
        return new BrokerException(
                BrokerException.STORE_FAILED,
                "A stored note is damaged (" + how + "). Restore the store from a backup.",
                cause);
    }
}
