package dev.parley.runtime.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.parley.BrokerException;
import dev.parley.MessageType;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.Validation;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.xml.BodyText;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The rules by which a body or a group's state becomes an object, and an object becomes one. Thread-safe. */
public final class BodyObjects {

    /** Each binding hangs on its class, so that an application's classes can be unloaded with it. */
    private static final ClassValue<Binding> BINDINGS = new ClassValue<>() {
        @Override
        protected Binding computeValue(Class<?> type) {
            return newBinding(type);
        }
    };

    private BodyObjects() {}

    /** The same message, with its object written as text. */
    public static OutgoingMessage written(OutgoingMessage message) {
        return message.object()
                .map(object -> message.withBody(isEmptyRecord(object.getClass()) ? new byte[0] : write(object)))
                .orElse(message);
    }

    public static Object read(ReceivedMessage message, Type type) {
        String subject = message.reminder()
                .map(name -> "The body of reminder '" + name + "'")
                .orElseGet(() -> "The body of a '" + message.type() + "' message");
        return type == byte[].class ? message.body() : read(isEmptyRecord(type) ? "{}" : message.text(), type, subject);
    }

    public static Object read(byte[] stored, Type type, String subject) {
        return type == byte[].class
                ? stored
                : read(isEmptyRecord(type) ? "{}" : BodyText.decode(stored, UTF_8), type, subject);
    }

    /** The message types that a class names, or that the classes of a sealed type do. Empty unless all of them name one. */
    public static Map<String, Class<?>> messageTypesOf(Class<?> type) {
        MessageType named = type.getAnnotation(MessageType.class);
        if (named != null || !type.isSealed()) {
            return named == null ? Map.of() : Map.of(named.value(), type);
        }
        List<Map<String, Class<?>>> parts = Stream.of(type.getPermittedSubclasses())
                .map(BodyObjects::messageTypesOf)
                .toList();
        Map<String, Class<?>> all = new TreeMap<>();
        parts.forEach(all::putAll);
        return parts.stream().anyMatch(Map::isEmpty) ? Map.of() : all;
    }

    /** Why a body of this class can never pass a message type's validation. Empty if it can. */
    public static Optional<String> conflict(Class<?> type, String messageType, Validation validation) {
        if (type == String.class || type == byte[].class || isEmptyRecord(type) || validation == Validation.NONE) {
            return Optional.empty();
        } else if (validation == Validation.EMPTY) {
            return Optional.of(
                    "Message type '%s' has VALIDATION = EMPTY, and %s is not a record with no components. Change either of them."
                            .formatted(messageType, type.getName()));
        }
        return isXml(type)
                ? Optional.empty()
                : Optional.of(
                        "Message type '%s' is validated as XML, and %s would be JSON. Give the class @XmlRootElement, or the type VALIDATION = NONE."
                                .formatted(messageType, type.getName()));
    }

    /** Refuses a class whose objects could not be read back whole. */
    public static void requireBindable(Type type) {
        if (type instanceof Class<?> plain && plain.getClassLoader() != null) {
            bindingFor(plain);
        } else if (type != String.class && type != byte[].class) {
            new JsonClassCheck(type).run();
        }
    }

    private static String write(Object value) {
        // The class of a collection says nothing of what it holds.
        (value instanceof Map<?, ?> map ? map.values() : value instanceof Collection<?> all ? all : List.of())
                .stream()
                        .filter(Objects::nonNull)
                        .map(Object::getClass)
                        .distinct()
                        .forEach(BodyObjects::requireBindable);
        try {
            return bindingFor(value.getClass()).write(value);
        } catch (Binding.MismatchException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "A %s cannot be written: %s".formatted(value.getClass().getName(), e.getMessage()),
                    e.getCause());
        }
    }

    private static Object read(String text, Type type, String subject) {
        try {
            // A byte order mark is no part of the document.
            return type == String.class
                    ? text
                    : bindingFor(ownerOf(type)).read(text.startsWith("\uFEFF") ? text.substring(1) : text, type);
        } catch (Binding.MismatchException e) {
            // With no cause attached, this text is the root cause that is stored with the failed message.
            BrokerException refusal = ArgumentChecks.invalid(
                    "%s does not fit %s: %s".formatted(subject, type.getTypeName(), e.getMessage()));
            Optional.ofNullable(e.getCause()).ifPresent(refusal::addSuppressed);
            throw refusal;
        }
    }

    /** A binding for a class of the JDK is not kept, as it would hold on to the classes of what that contains. */
    private static Binding bindingFor(Class<?> type) {
        return type.getClassLoader() == null ? newBinding(type) : BINDINGS.get(type);
    }

    /** The libraries find their implementations through the thread's class loader, which on a broker's thread is not the application's. */
    private static Binding newBinding(Class<?> type) {
        try {
            return newBinding(type, requireNonNullElse(type.getClassLoader(), BodyObjects.class.getClassLoader()));
        } catch (ServiceConfigurationError hidden) {
            // Open Liberty shows its implementations only to the class loaders that it puts on threads.
            return newBinding(type, Thread.currentThread().getContextClassLoader());
        }
    }

    private static Binding newBinding(Class<?> type, ClassLoader implementations) {
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(implementations);
        try {
            return isXml(type) ? new XmlBinding(type) : new JsonBinding(type);
        } finally {
            thread.setContextClassLoader(usual);
        }
    }

    /** The class itself, or for a type such as {@code List<Item>} its last argument. */
    private static Class<?> ownerOf(Type type) {
        if (type instanceof ParameterizedType generic && generic.getRawType() instanceof Class<?> raw) {
            Type[] arguments = generic.getActualTypeArguments();
            return raw.getClassLoader() != null ? raw : ownerOf(arguments[arguments.length - 1]);
        }
        return type instanceof Class<?> plain ? plain : Object.class;
    }

    /** By name, as a program that binds no XML need not have the annotation's class. */
    private static boolean isXml(Class<?> type) {
        return Stream.of(type.getAnnotations())
                .anyMatch(mark -> mark.annotationType().getName().equals("jakarta.xml.bind.annotation.XmlRootElement"));
    }

    private static boolean isEmptyRecord(Type type) {
        return type instanceof Class<?> plain && plain.isRecord() && plain.getRecordComponents().length == 0;
    }
}
