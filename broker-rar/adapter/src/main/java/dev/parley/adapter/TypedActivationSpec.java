package dev.parley.adapter;

import dev.parley.adapter.inbound.AnnouncedCalls;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.typed.Handlers;
import dev.parley.typed.TypedListener;
import java.lang.reflect.Method;
import java.util.List;

/** The activation properties of a {@link TypedListener}. The container's endpoint for such a bean has all its public methods. */
public final class TypedActivationSpec extends DialogActivationSpec {

    @Override
    protected List<Method> listenerMethods(Class<?> bean) {
        return Handlers.of(bean).methods();
    }

    @Override
    protected boolean callsSeveralMethods() {
        return true;
    }

    @Override
    protected Starter starter(Class<?> bean) {
        ActivationOptions options = ActivationOptions.parse(without());
        Handlers handlers = Handlers.of(bean);
        return (broker, endpoints) -> broker.activate(
                options,
                handlers,
                endpoints.apply((listener, delivery) ->
                        handlers.deliver(listener, delivery, method -> AnnouncedCalls.open(listener, method))))::close;
    }
}
