package dev.parley.broker.outbox;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.function.Consumer;

/** Runs a test's code around the calls of a real object. */
final class Calls {

    private Calls() {}

    /** The hooks are given the method's name. */
    static <T> T around(Class<T> type, T real, Consumer<String> before, Consumer<String> after) {
        return type.cast(Proxy.newProxyInstance(
                Calls.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.getName().equals("equals")
                                ? System.identityHashCode(proxy) == System.identityHashCode(arguments[0])
                                : method.invoke(real, arguments);
                    }
                    before.accept(method.getName());
                    Object result;
                    try {
                        result = method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    after.accept(method.getName());
                    return result;
                }));
    }

    static <T> T before(Class<T> type, T real, String method, Runnable hook) {
        return around(
                type,
                real,
                name -> {
                    if (name.equals(method)) {
                        hook.run();
                    }
                },
                name -> {});
    }
}
