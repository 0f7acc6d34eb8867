package dev.parley.runtime.typed;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.Reminders;
import dev.parley.State;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.runtime.binding.BodyObjects;
import dev.parley.runtime.session.GroupDelivery;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One method of a typed listener, with a signature that has been checked. Immutable. */
final class Handler {

    /** Gives one argument of a call. */
    private interface Argument {
        Object of(Delivery delivery, ReceivedMessage message);
    }

    private final Method method;
    private final MessageKind kind;
    private final List<Argument> arguments = new ArrayList<>();
    private final Set<String> names;
    private @Nullable Type body;
    private Map<String, Class<?>> bodyClasses = Map.of();

    /** {@code named} has the message types or the reminders that its annotation names. */
    Handler(Method method, MessageKind kind, List<String> named) {
        this.method = method;
        this.kind = kind;
        if ((method.getModifiers() & (Modifier.PUBLIC | Modifier.STATIC | Modifier.FINAL)) != Modifier.PUBLIC) {
            throw refusal("must be public, and neither static nor final.");
        } else if (Collections.frequency(List.of(method.getParameterTypes()), State.class) > 1) {
            throw refusal("takes two States, and a group has one. Put both values into one record.");
        }
        // Its class need not be public.
        method.trySetAccessible();
        Stream.of(method.getParameters()).forEach(parameter -> arguments.add(argumentFor(parameter)));
        names = Set.copyOf(named.isEmpty() && kind == MessageKind.APPLICATION ? bodyClasses.keySet() : named);
        checkNames();
        checkResult();
    }

    Method method() {
        return method;
    }

    MessageKind kind() {
        return kind;
    }

    /** The message types or the reminders that it takes. Empty for any other kind, and for the method that takes the remaining reminders. */
    Set<String> names() {
        return names;
    }

    /** The class that the body of a message of this type is read as. */
    Optional<Class<?>> bodyClass(String type) {
        Type given = bodyType(type);
        return (given instanceof ParameterizedType generic ? generic.getRawType() : given) instanceof Class<?> plain
                ? Optional.of(plain)
                : Optional.empty();
    }

    /** The message types of what it returns, with their classes. Empty if they are not known before it does. */
    Map<String, Class<?>> replies() {
        Class<?> result = method.getReturnType();
        return isRaw(result) ? Map.of(MessageType.DEFAULT.name(), result) : BodyObjects.messageTypesOf(result);
    }

    /** Calls the method, and sends what it returns. */
    void call(Object listener, GroupDelivery delivery, ReceivedMessage message, Function<Method, CallScope> scopes) {
        Object[] values = arguments.stream()
                .map(argument -> argument.of(delivery, message))
                .toArray();
        Object reply;
        try (CallScope scope = scopes.apply(method)) {
            reply = method.invoke(listener, values);
        } catch (InvocationTargetException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException unchecked
                    ? unchecked
                    : new UndeclaredThrowableException(e.getCause(), this + " has failed.");
        } catch (IllegalAccessException e) {
            throw refusal("cannot be called by Parley. Make its class public, and export its package.");
        }
        if (reply != null) {
            delivery.reply(
                    message,
                    isRaw(reply.getClass())
                            ? OutgoingMessage.of(MessageType.DEFAULT.name(), reply)
                            : OutgoingMessage.of(reply));
        }
    }

    BrokerException refusal(String fault) {
        return new BrokerException(BrokerException.CONFIGURATION, this + " " + fault);
    }

    @Override
    public String toString() {
        return "Method %s.%s(%s)"
                .formatted(
                        method.getDeclaringClass().getName(),
                        method.getName(),
                        Stream.of(method.getParameterTypes())
                                .map(Class::getSimpleName)
                                .collect(Collectors.joining(", ")));
    }

    private Argument argumentFor(Parameter parameter) {
        Class<?> type = parameter.getType();
        if (type == Dialog.class && kind != MessageKind.REMINDER) {
            return (delivery, message) -> message.dialog();
        } else if (type == DialogError.class && kind == MessageKind.ERROR) {
            return (delivery, message) -> message.error().orElseThrow();
        } else if (type == ReceivedMessage.class) {
            return (delivery, message) -> message;
        } else if (type == BrokerSession.class) {
            return (delivery, message) -> delivery.session();
        } else if (type == Reminders.class) {
            return (delivery, message) -> delivery.reminders();
        } else if (type == State.class) {
            return stateFor(parameter.getParameterizedType());
        }
        boolean hasBody = kind == MessageKind.APPLICATION || kind == MessageKind.REMINDER;
        if (!hasBody || body != null || type.getPackageName().equals(Dialog.class.getPackageName())) {
            throw refusal("cannot take a %s. It may take %s%sReceivedMessage, BrokerSession, State and Reminders."
                    .formatted(
                            type.getSimpleName(),
                            hasBody ? "one body, " : kind == MessageKind.ERROR ? "DialogError, " : "",
                            kind == MessageKind.REMINDER ? "" : "Dialog, "));
        }
        body = parameter.getParameterizedType();
        bodyClasses = kind == MessageKind.APPLICATION ? BodyObjects.messageTypesOf(type) : Map.of();
        if (body instanceof TypeVariable<?>) {
            throw refusal("takes a body of the type variable " + body
                    + ". Mark a method of the listener's own class, which names the body's class.");
        }
        (bodyClasses.isEmpty() ? List.of(body) : bodyClasses.values()).forEach(this::requireBindable);
        return (delivery, message) -> BodyObjects.read(message, requireNonNull(bodyType(message.type())));
    }

    private Argument stateFor(Type type) {
        if (!(type instanceof ParameterizedType generic
                && generic.getActualTypeArguments()[0] instanceof Class<?> state)) {
            throw refusal("takes a " + type.getTypeName() + ". Name a plain class, as in State<Progress>.");
        }
        requireBindable(state);
        return (delivery, message) -> delivery.groupState().as(state);
    }

    private @Nullable Type bodyType(String messageType) {
        return bodyClasses.containsKey(messageType) ? bodyClasses.get(messageType) : body;
    }

    private void checkNames() {
        if (kind == MessageKind.APPLICATION && names.isEmpty()) {
            throw refusal("names no message type. Name one in @On, or take a body whose class has a @MessageType.");
        }
        if (!bodyClasses.isEmpty() && !bodyClasses.keySet().containsAll(names)) {
            throw refusal("is for %s, and the class of its body is for %s. Correct either of them."
                    .formatted(new TreeSet<>(names), bodyClasses.keySet()));
        }
    }

    private void checkResult() {
        Class<?> result = method.getReturnType();
        if (result == void.class) {
            return;
        } else if (kind != MessageKind.APPLICATION && kind != MessageKind.TIMER) {
            throw refusal("returns a " + result.getSimpleName() + ", and there is nobody to reply to. Make it void.");
        } else if (result != OutgoingMessage.class && replies().isEmpty()) {
            throw refusal(
                    "returns a " + result.getSimpleName()
                            + ", whose message type is not known. Give that class a @MessageType, or return an OutgoingMessage or nothing.");
        }
        replies().values().forEach(this::requireBindable);
    }

    private void requireBindable(Type type) {
        try {
            BodyObjects.requireBindable(type);
        } catch (BrokerException e) {
            throw refusal("cannot be used. " + e.getMessage());
        }
    }

    private static boolean isRaw(Class<?> type) {
        return type == String.class || type == byte[].class;
    }
}
