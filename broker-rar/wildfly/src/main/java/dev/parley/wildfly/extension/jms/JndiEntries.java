package dev.parley.wildfly.extension.jms;

import dev.parley.wildfly.extension.adapter.InstalledAdapter;
import dev.parley.wildfly.spi.JmsObjects;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.as.naming.ServiceBasedNamingStore;
import org.jboss.as.naming.ValueManagedReferenceFactory;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.as.naming.service.BinderService;
import org.jboss.msc.Service;
import org.jboss.msc.service.DuplicateServiceException;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.ServiceTarget;
import org.jboss.msc.service.StartContext;
import org.jboss.msc.service.StopContext;

/** A service that makes one of the adapter's objects, and has it bound under global JNDI names for as long as it is up. */
public final class JndiEntries implements Service {
    private final Supplier<InstalledAdapter> adapter;
    private final List<String> names;
    private final Function<JmsObjects, Object> maker;

    private JndiEntries(Supplier<InstalledAdapter> adapter, List<String> names, Function<JmsObjects, Object> maker) {
        this.adapter = adapter;
        this.names = names;
        this.maker = maker;
    }

    /** {@code after} are the JNDI names that must be bound first. */
    public static void install(
            ServiceTarget target,
            ServiceName name,
            List<String> names,
            List<String> after,
            Function<JmsObjects, Object> maker) {
        ServiceBuilder<?> service = target.addService();
        after.forEach(
                needed -> service.requires(ContextNames.bindInfoFor(needed).getBinderServiceName()));
        service.provides(name);
        service.setInstance(new JndiEntries(service.requires(InstalledAdapter.SERVICE), names, maker))
                .install();
    }

    /**
     * Binds one name until the target's services are removed, and returns the service that does so.
     *
     * @throws IllegalArgumentException if the name is not global, or is bound already
     */
    @SuppressWarnings("deprecation") // BinderService takes its store only through an injector.
    public static ServiceName bind(ServiceTarget target, String name, Object value) {
        if (name.matches("java:(comp|module|app)/.*")) {
            throw new IllegalArgumentException(
                    "The JNDI name %s is not global. Give one that starts with java:/, java:global/ or java:jboss/."
                            .formatted(name));
        }
        ContextNames.BindInfo where = ContextNames.bindInfoFor(name);
        BinderService binder = new BinderService(where.getBindName());
        binder.getManagedObjectInjector().inject(new ValueManagedReferenceFactory(value));
        try {
            target.addService(where.getBinderServiceName(), binder)
                    .addDependency(
                            where.getParentContextServiceName(),
                            ServiceBasedNamingStore.class,
                            binder.getNamingStoreInjector())
                    .install();
        } catch (DuplicateServiceException e) {
            throw new IllegalArgumentException(
                    "The JNDI name %s is bound already. Remove one of its definitions.".formatted(name), e);
        }
        return where.getBinderServiceName();
    }

    @Override
    public void start(StartContext context) {
        Object value = maker.apply(adapter.get().get(JmsObjects.class));
        for (String name : names) {
            bind(context.getChildTarget(), name, value);
        }
    }

    @Override
    public void stop(StopContext context) {}
}
