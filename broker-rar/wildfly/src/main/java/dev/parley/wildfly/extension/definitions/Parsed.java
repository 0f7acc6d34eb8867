package dev.parley.wildfly.extension.definitions;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jboss.as.server.deployment.AttachmentKey;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jspecify.annotations.Nullable;

/**
 * An object in which WildFly's subsystem messaging-activemq keeps what it has parsed, with expressions resolved.
 *
 * <p>These objects have no public accessors, so this reads their fields. It is the only class that does.
 */
record Parsed(Object value) {

    private static final String PACKAGE = "org.wildfly.extension.messaging.activemq.deployment.";

    /** The deployment's {@code *-jms.xml} files. There are none on a server without that subsystem's module. */
    static List<Parsed> filesOf(DeploymentUnit unit) {
        try {
            Field key = Class.forName(PACKAGE + "MessagingAttachments").getDeclaredField("PARSE_RESULT");
            key.setAccessible(true);
            return unit.getAttachment((AttachmentKey<?>) key.get(null)) instanceof List<?> files
                    ? files.stream().map(Parsed::new).toList()
                    : List.of();
        } catch (ClassNotFoundException noSuchModule) {
            return List.of();
        } catch (ReflectiveOperationException e) {
            throw unsupported("MessagingAttachments.PARSE_RESULT", e);
        }
    }

    boolean is(String simpleName) {
        return value.getClass().getName().equals(PACKAGE + simpleName);
    }

    /** Empty if the field is null. */
    String text(String field) {
        return Objects.toString(read(field), "").strip();
    }

    <T> T get(String field, Class<T> type) {
        return type.cast(requireNonNull(read(field), field));
    }

    /** A copy of a definition's properties. */
    Map<String, String> properties() {
        Map<String, String> copy = new TreeMap<>();
        Map<?, ?> given = get("properties", Map.class);
        given.forEach((name, text) -> copy.put(name.toString().strip(), Objects.toString(text, "")));
        return copy;
    }

    private @Nullable Object read(String name) {
        try {
            Field field = Stream.<Class<?>>iterate(value.getClass(), Objects::nonNull, Class::getSuperclass)
                    .flatMap(type -> Stream.of(type.getDeclaredFields()))
                    .filter(candidate -> candidate.getName().equals(name))
                    .findFirst()
                    .orElseThrow(() -> new NoSuchFieldException(name));
            field.setAccessible(true);
            return field.get(value);
        } catch (ReflectiveOperationException e) {
            throw unsupported(value.getClass().getSimpleName() + "." + name, e);
        }
    }

    private static IllegalStateException unsupported(String field, Exception cause) {
        return new IllegalStateException(
                "Parley cannot read JMS definitions on this version of WildFly, which has no %s. Use a version that Parley's manual names."
                        .formatted(field),
                cause);
    }
}
