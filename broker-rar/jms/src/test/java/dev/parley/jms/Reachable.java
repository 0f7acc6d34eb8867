package dev.parley.jms;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Walks what an object keeps in memory, through Parley's own classes and through collections. */
final class Reachable {

    private Reachable() {}

    /** The strings and the integers. */
    static Set<Object> valuesFrom(Object root) {
        Set<Object> values = new HashSet<>();
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> next = new ArrayDeque<>(Set.of(root));
        while (!next.isEmpty()) {
            Object object = next.pop();
            if (object instanceof String || object instanceof Integer) {
                values.add(object);
            } else if (seen.add(object)) {
                partsOf(object).filter(Objects::nonNull).forEach(next::push);
            }
        }
        return values;
    }

    private static Stream<?> partsOf(Object object) {
        if (object instanceof Collection<?> collection) {
            return collection.stream();
        }
        if (object instanceof Map<?, ?> map) {
            return Stream.concat(map.keySet().stream(), map.values().stream());
        }
        if (object instanceof Optional<?> optional) {
            return optional.stream();
        }
        if (object instanceof AtomicReference<?> reference) {
            return Stream.ofNullable(reference.get());
        }
        return Stream.<Class<?>>iterate(
                        object.getClass(), type -> type.getName().startsWith("dev.parley."), Class::getSuperclass)
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .map(field -> read(field, object));
    }

    private static Object read(Field field, Object owner) {
        try {
            field.setAccessible(true);
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
