package dev.parley.wildfly.extension.jms;

import dev.parley.wildfly.extension.adapter.ApiProcessors;
import dev.parley.wildfly.extension.adapter.InstalledAdapter;
import dev.parley.wildfly.extension.model.JmsAttributes;
import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.registry.Resource;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.msc.Service;
import org.jboss.msc.service.LifecycleEvent;
import org.jboss.msc.service.ServiceBuilder;
import org.jboss.msc.service.ServiceController;
import org.jboss.msc.service.ServiceName;
import org.jboss.msc.service.ServiceRegistry;
import org.jboss.msc.service.StartContext;
import org.jboss.msc.service.StopContext;

/**
 * A service that is up once the names that the configuration had at boot are bound, or have failed.
 *
 * <p>Applications wait for it, since they may look those names up as they start. It watches the names and does not depend
 * on them, so that removing a queue stops no application.
 */
public final class ConfiguredNames implements Service {

    public static final ServiceName SERVICE = ServiceName.of(Subsystem.NAME, "configured-names");

    /** Each resource's service, with the JNDI names that it binds. */
    private final Map<ServiceName, List<String>> resources;

    private ConfiguredNames(Map<ServiceName, List<String>> resources) {
        this.resources = resources;
    }

    public static void install(OperationContext context, Resource subsystem) throws OperationFailedException {
        Map<ServiceName, List<String>> resources = new HashMap<>();
        for (JmsResource kind : JmsResource.values()) {
            for (Resource.ResourceEntry resource : subsystem.getChildren(kind.type())) {
                resources.put(
                        JmsResourceDefinition.serviceName(kind, resource.getName()),
                        JmsAttributes.ENTRIES.unwrap(context, resource.getModel()));
            }
        }
        ServiceBuilder<?> service = context.getCapabilityServiceTarget().addService();
        service.provides(SERVICE);
        // The adapter is a deployment, and those start only after every resource has installed its service.
        service.requires(InstalledAdapter.SERVICE);
        // Without the pools the factories would neither start nor fail.
        ApiProcessors.POOLS.forEach(
                pool -> service.requires(ContextNames.bindInfoFor(pool).getBinderServiceName()));
        service.setInstance(new ConfiguredNames(resources)).install();
    }

    @Override
    public void start(StartContext context) {
        ServiceRegistry services = context.getController().getServiceContainer();
        context.asynchronous();
        CompletableFuture<?> unused = all(resources.entrySet().stream()
                        .map(resource -> isUp(services, resource.getKey())
                                .thenCompose(up -> bound(services, up ? resource.getValue() : List.of()))))
                .whenComplete((result, failure) -> context.complete());
    }

    @Override
    public void stop(StopContext context) {}

    private static CompletableFuture<Void> bound(ServiceRegistry services, List<String> names) {
        return all(names.stream()
                .map(name -> isUp(services, ContextNames.bindInfoFor(name).getBinderServiceName())));
    }

    private static CompletableFuture<Void> all(Stream<CompletableFuture<?>> futures) {
        return CompletableFuture.allOf(futures.toArray(CompletableFuture<?>[]::new));
    }

    /** Completes when the service has started, has failed or is gone. */
    private static CompletableFuture<Boolean> isUp(ServiceRegistry services, ServiceName name) {
        ServiceController<?> service = services.getService(name);
        if (service == null) {
            return CompletableFuture.completedFuture(false);
        }
        CompletableFuture<Boolean> up = new CompletableFuture<>();
        service.addListener((controller, event) -> {
            if (event != LifecycleEvent.DOWN) {
                up.complete(event == LifecycleEvent.UP);
            }
        });
        return up;
    }
}
