package dev.parley.amqp.message;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.qpid.proton.amqp.Binary;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.UnsignedByte;
import org.apache.qpid.proton.amqp.UnsignedInteger;
import org.apache.qpid.proton.amqp.UnsignedLong;
import org.apache.qpid.proton.amqp.UnsignedShort;
import org.jspecify.annotations.Nullable;

/** Converts between Proton's values and those of the JDK. */
final class AmqpValues {
    private static final Set<Class<?>> PRIMITIVES = Set.of(
            Boolean.class, Byte.class, Short.class, Integer.class, Long.class, Float.class, Double.class, String.class);

    private AmqpValues() {}

    /** The nearest value that a JMS property can have; null if there is none. */
    @SuppressWarnings("JavaUtilDate") // Proton's type for a timestamp.
    static @Nullable Object toProperty(@Nullable Object value) {
        if (value == null || PRIMITIVES.contains(value.getClass())) {
            return value;
        } else if (value instanceof UnsignedByte number) {
            return number.shortValue();
        } else if (value instanceof UnsignedShort number) {
            return number.intValue();
        } else if (value instanceof UnsignedInteger number) {
            return number.longValue();
        } else if (value instanceof UnsignedLong number && number.longValue() >= 0) {
            return number.longValue();
        } else if (value instanceof Date time) {
            return time.getTime();
        } else if (value instanceof Binary bytes) {
            return HexFormat.of().formatHex(bytesOf(bytes));
        }
        return Stream.of(UnsignedLong.class, Symbol.class, UUID.class, Character.class)
                        .anyMatch(type -> type.isInstance(value))
                ? value.toString()
                : null;
    }

    /** Whether a MapMessage or a StreamMessage can hold the value. */
    static boolean isItem(@Nullable Object value) {
        return value == null
                || PRIMITIVES.contains(value.getClass())
                || value instanceof Character
                || value instanceof Binary;
    }

    /** Whether {@link #toAmqp} gives the value back after {@link #toJava}, and that has only the JDK's classes. */
    static boolean hasJavaForm(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return Stream.concat(map.keySet().stream(), map.values().stream()).allMatch(AmqpValues::hasJavaForm);
        }
        return value instanceof List<?> list
                ? list.stream().allMatch(AmqpValues::hasJavaForm)
                : isItem(value) || value instanceof UUID || value instanceof Date;
    }

    static boolean hasChar(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return Stream.concat(map.keySet().stream(), map.values().stream()).anyMatch(AmqpValues::hasChar);
        }
        return value instanceof List<?> list ? list.stream().anyMatch(AmqpValues::hasChar) : value instanceof Character;
    }

    static @Nullable Object toJava(@Nullable Object value) {
        return convert(value, leaf -> leaf instanceof Binary bytes ? bytesOf(bytes) : leaf);
    }

    static @Nullable Object toAmqp(@Nullable Object value) {
        return convert(value, leaf -> leaf instanceof byte[] bytes ? new Binary(bytes) : leaf);
    }

    static byte[] bytesOf(Binary binary) {
        return binary.getLength() == binary.getArray().length
                ? binary.getArray()
                : Arrays.copyOfRange(
                        binary.getArray(), binary.getArrayOffset(), binary.getArrayOffset() + binary.getLength());
    }

    private static @Nullable Object convert(@Nullable Object value, UnaryOperator<Object> leaves) {
        if (value instanceof Map<?, ?> map) {
            Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
            map.forEach((key, item) -> converted.put(convert(key, leaves), convert(item, leaves)));
            return converted;
        }
        if (value instanceof List<?> list) {
            List<@Nullable Object> converted = new ArrayList<>();
            list.forEach(item -> converted.add(convert(item, leaves)));
            return converted;
        }
        return value == null ? null : leaves.apply(value);
    }
}
