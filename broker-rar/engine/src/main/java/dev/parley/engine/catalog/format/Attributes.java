package dev.parley.engine.catalog.format;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Quota;
import java.util.Arrays;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The stored attributes of one object in the {@link CatalogFormat}. Damage shows as an {@link IllegalArgumentException}. */
record Attributes(Properties stored, String prefix) {

    Attributes put(String name, @Nullable Object value) {
        if (value != null) {
            stored.setProperty(prefix + name, value.toString());
        }
        return this;
    }

    Attributes putName(QualifiedName name) {
        return put("schema", name.schema()).put("name", name.name());
    }

    Attributes putQuota(String part, Quota quota) {
        return put(part + "maxMessages", quota.maxMessages()).put(part + "maxBytes", quota.maxBytes());
    }

    Attributes putItems(String name, Stream<?> items) {
        return put(name, items.map(String::valueOf).collect(Collectors.joining(",")));
    }

    /**
     * Omits a value that equals the default, so that the stored catalog has keys only for the features that it uses.
     */
    Attributes putUnless(Object fallback, String name, Object value) {
        return value.equals(fallback) ? this : put(name, value);
    }

    boolean has(String name) {
        return stored.containsKey(prefix + name);
    }

    @Nullable
    String optional(String name) {
        return stored.getProperty(prefix + name);
    }

    String text(String name) {
        String value = optional(name);
        if (value == null) {
            throw new IllegalArgumentException(prefix + name + " is missing");
        }
        return value;
    }

    int number(String name) {
        return Integer.parseInt(text(name));
    }

    @Nullable
    Integer optionalNumber(String name) {
        return has(name) ? number(name) : null;
    }

    boolean flag(String name) {
        return switch (text(name)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw new IllegalArgumentException(prefix + name + " is neither true nor false");
        };
    }

    <E extends Enum<E>> E keyword(String name, Class<E> type) {
        return CatalogFormat.keyword(type, text(name));
    }

    QualifiedName qualifiedName() {
        return new QualifiedName(text("schema"), text("name"));
    }

    Quota quota(String part) {
        return new Quota(
                optionalNumber(part + "maxMessages"),
                has(part + "maxBytes") ? Long.valueOf(text(part + "maxBytes")) : null);
    }

    Stream<String> items(String name) {
        return Arrays.stream(text(name).split(",")).filter(item -> !item.isEmpty());
    }
}
