package dev.parley.runtime.typed;

import dev.parley.BrokerException;
import dev.parley.Delivery;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.runtime.session.GroupDelivery;
import dev.parley.typed.On;
import dev.parley.typed.OnEnd;
import dev.parley.typed.OnError;
import dev.parley.typed.OnReminder;
import dev.parley.typed.OnTimer;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The methods of one class of typed listener, and what happens to the messages for which it has none. Immutable. */
public final class Handlers {

    private static final Logger LOG = LoggerFactory.getLogger(Handlers.class);

    /** The name is that of a message type or a reminder. It is null for a method that names none. */
    private record Key(MessageKind kind, @Nullable String name) {}

    private final Class<?> type;
    private final List<Handler> all;
    private final Map<Key, Handler> byKey = new HashMap<>();

    private Handlers(Class<?> type, List<Handler> all) {
        this.type = type;
        this.all = all;
        for (Handler handler : all) {
            if (handler.names().isEmpty()) {
                add(new Key(handler.kind(), null), handler);
            }
            handler.names().forEach(name -> add(new Key(handler.kind(), name), handler));
        }
    }

    /** Refuses a class if a method has a wrong signature, or two take the same messages. */
    public static Handlers of(Class<?> type) {
        // The methods that are not public are listed only to be refused.
        Stream<Method> hidden = Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(declaring -> Stream.of(declaring.getDeclaredMethods()))
                .filter(method -> !Modifier.isPublic(method.getModifiers()));
        List<Method> methods = Stream.concat(Stream.of(type.getMethods()), hidden)
                .sorted(Comparator.comparing(Method::toString))
                .toList();
        refuseUnmarkedOverrides(type);
        return new Handlers(
                type,
                methods.stream()
                        .filter(method -> !isBridgeTo(method, methods))
                        .flatMap(Handlers::handlersOf)
                        .toList());
    }

    public List<Method> methods() {
        return all.stream().map(Handler::method).distinct().toList();
    }

    /** Refuses the listener if a message type has no method, or a method can get no message or send no reply. */
    public void check(Catalogs catalogs, ReceiveSource source) {
        new ContractCheck(catalogs.latest(), source, type, all).run();
    }

    /** Calls the listener, which may be a container's proxy, for each message. */
    public void deliver(Object listener, Delivery delivery) {
        deliver(listener, delivery, method -> CallScope.NONE);
    }

    /** As {@link #deliver(Object, Delivery)}, with each call in a scope of its own. */
    public void deliver(Object listener, Delivery delivery, Function<Method, CallScope> scopes) {
        GroupDelivery group = (GroupDelivery) delivery;
        group.discardUnwantedSends();
        for (ReceivedMessage message : group.messages()) {
            Optional<Handler> handler = handlerOf(message);
            handler.ifPresent(method -> method.call(listener, group, message, scopes));
            if (message.kind() == MessageKind.ERROR) {
                afterError(group, message, handler.isPresent());
            } else if (message.kind() == MessageKind.END_DIALOG) {
                if (!group.hasEnded(message.dialog())) {
                    message.dialog().end();
                }
            } else if (handler.isEmpty()) {
                throw new BrokerException(
                        BrokerException.CONFIGURATION,
                        "%s has no method for %s. Add one, marked %s."
                                .formatted(
                                        type.getName(),
                                        message,
                                        message.kind() == MessageKind.TIMER
                                                ? "@OnTimer"
                                                : message.reminder().isPresent() ? "@OnReminder" : "@On"));
            }
        }
    }

    private void afterError(GroupDelivery delivery, ReceivedMessage error, boolean handled) {
        String cause = SetAsideCause.describe(error.error().orElseThrow());
        if (!handled) {
            LOG.warn(
                    "{} has no method marked @OnError, and its {} has failed. The dialog is ended. The Error and any unread messages are set aside. {}",
                    type.getName(),
                    error.dialog(),
                    cause);
            delivery.keepUnhandled(error, cause);
        }
        delivery.endKeepingMessages(error.dialog(), cause);
    }

    private Optional<Handler> handlerOf(ReceivedMessage message) {
        String name = message.kind() == MessageKind.APPLICATION
                ? message.type()
                : message.reminder().orElse(null);
        return Optional.ofNullable(
                byKey.getOrDefault(new Key(message.kind(), name), byKey.get(new Key(message.kind(), null))));
    }

    private void add(Key key, Handler handler) {
        Handler other = byKey.put(key, handler);
        if (other != null) {
            throw handler.refusal("takes %s, and so does %s. Keep one of them."
                    .formatted(
                            key.name() == null ? "each " + key.kind() : "'" + key.name() + "'",
                            other.method().getName()));
        }
    }

    /** Java does not pass a method's annotations on, so such an override would silently get no message. */
    private static void refuseUnmarkedOverrides(Class<?> type) {
        for (Method own : type.getMethods()) {
            if (!own.isBridge() && marksOf(own).isEmpty()) {
                supertypesOf(own.getDeclaringClass())
                        .flatMap(parent -> Stream.of(parent.getDeclaredMethods()))
                        .filter(other -> other.getName().equals(own.getName())
                                && Arrays.equals(other.getParameterTypes(), own.getParameterTypes()))
                        .flatMap(other -> marksOf(other).stream())
                        .findFirst()
                        .ifPresent(mark -> {
                            throw new BrokerException(
                                    BrokerException.CONFIGURATION,
                                    "Method %s.%s overrides one that is marked @%s. Repeat that annotation."
                                            .formatted(
                                                    own.getDeclaringClass().getName(),
                                                    own.getName(),
                                                    mark.annotationType().getSimpleName()));
                        });
            }
        }
    }

    private static Stream<Class<?>> supertypesOf(Class<?> type) {
        return Stream.<Class<?>>concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .flatMap(parent -> Stream.concat(Stream.of(parent), supertypesOf(parent)));
    }

    private static List<Annotation> marksOf(Method method) {
        return Stream.of(method.getAnnotations())
                .filter(mark -> mark.annotationType().getPackageName().equals(On.class.getPackageName()))
                .toList();
    }

    /** The compiler copies a method's annotations to its bridge. Where a public class inherits from one that is not, only the bridge is listed. */
    private static boolean isBridgeTo(Method method, List<Method> methods) {
        return method.isBridge()
                && methods.stream()
                        .anyMatch(other -> !other.isBridge()
                                && other.getDeclaringClass() == method.getDeclaringClass()
                                && other.getName().equals(method.getName())
                                && Arrays.equals(other.getAnnotations(), method.getAnnotations()));
    }

    private static Stream<Handler> handlersOf(Method method) {
        return Stream.of(method.getAnnotations()).flatMap(mark -> {
            if (mark instanceof On on) {
                return Stream.of(new Handler(method, MessageKind.APPLICATION, List.of(on.value())));
            } else if (mark instanceof OnReminder on) {
                return Stream.of(new Handler(method, MessageKind.REMINDER, List.of(on.value())));
            }
            MessageKind kind = mark instanceof OnTimer
                    ? MessageKind.TIMER
                    : mark instanceof OnEnd
                            ? MessageKind.END_DIALOG
                            : mark instanceof OnError ? MessageKind.ERROR : null;
            return kind == null ? Stream.empty() : Stream.of(new Handler(method, kind, List.of()));
        });
    }
}
