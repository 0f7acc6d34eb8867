package dev.parley.wildfly.extension.jms;

import dev.parley.wildfly.extension.adapter.InstalledAdapter;
import dev.parley.wildfly.spi.JmsObjects;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jboss.as.naming.ManagedReferenceFactory;
import org.jboss.as.naming.ServiceBasedNamingStore;
import org.jboss.as.naming.ValueManagedReferenceFactory;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.as.naming.service.BinderService;
import org.jboss.msc.Service;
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

    public static void install(
            ServiceTarget target, ServiceName name, List<String> names, Function<JmsObjects, Object> maker) {
        ServiceBuilder<?> service = target.addService();
        service.provides(name);
        service.setInstance(new JndiEntries(service.requires(InstalledAdapter.SERVICE), names, maker))
                .install();
    }

    @Override
    @SuppressWarnings("deprecation") // BinderService takes its store only through an injector.
    public void start(StartContext context) {
        ManagedReferenceFactory value =
                new ValueManagedReferenceFactory(maker.apply(adapter.get().get(JmsObjects.class)));
        for (String name : names) {
            ContextNames.BindInfo where = ContextNames.bindInfoFor(name);
            BinderService binder = new BinderService(where.getBindName());
            binder.getManagedObjectInjector().inject(value);
            context.getChildTarget()
                    .addService(where.getBinderServiceName(), binder)
                    .addDependency(
                            where.getParentContextServiceName(),
                            ServiceBasedNamingStore.class,
                            binder.getNamingStoreInjector())
                    .install();
        }
    }

    @Override
    public void stop(StopContext context) {}
}
