package dev.parley.wildfly.extension.operations;

import dev.parley.wildfly.extension.adapter.AdapterDeployment;
import dev.parley.wildfly.extension.adapter.InstalledAdapter;
import dev.parley.wildfly.spi.BrokerManagement;
import java.util.Optional;
import org.jboss.as.server.CurrentServiceContainer;
import org.jboss.as.server.moduleservice.ServiceModuleLoader;
import org.jboss.modules.Module;
import org.jboss.msc.service.ServiceContainer;
import org.jboss.msc.service.ServiceController;
import org.jboss.msc.service.ServiceName;
import org.jspecify.annotations.Nullable;

/** Finds the adapter among the server's services, without the management lock. A resource has no context to ask. Thread-safe. */
final class RunningAdapter {
    private static final ServiceName MODULE = ServiceModuleLoader.moduleServiceName(AdapterDeployment.MODULE);

    private record Loaded(Module module, BrokerManagement broker) {}

    /** A reload makes a new module, whose broker takes this one's place. */
    private static @Nullable Loaded loaded;

    private RunningAdapter() {}

    static BrokerManagement broker() {
        return find().orElseThrow(
                        () -> new BrokerManagement.Refused(
                                "Parley's resource adapter is not deployed. Start the server in its normal mode. If it is in that, its log says why."));
    }

    static synchronized Optional<BrokerManagement> find() {
        ServiceContainer services = CurrentServiceContainer.getServiceContainer();
        ServiceController<?> service = services == null ? null : services.getService(MODULE);
        Module module = service == null ? null : moduleOf(service);
        if (module == null) {
            loaded = null;
            return Optional.empty();
        }
        if (loaded == null || !loaded.module().equals(module)) {
            loaded = new Loaded(module, new InstalledAdapter(module).get(BrokerManagement.class));
        }
        return Optional.of(loaded.broker());
    }

    @SuppressWarnings(
            "deprecation") // The other way to a value is to install a service, which takes the management lock.
    private static @Nullable Module moduleOf(ServiceController<?> service) {
        try {
            return service.getState() == ServiceController.State.UP ? (Module) service.getValue() : null;
        } catch (IllegalStateException stoppedJustNow) {
            return null;
        }
    }
}
