package dev.parley.wildfly.extension.adapter;

import dev.parley.wildfly.extension.model.Subsystem;
import dev.parley.wildfly.spi.AdapterSetup;
import java.util.List;
import java.util.Set;
import org.jboss.as.naming.deployment.ContextNames;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.as.server.deployment.AttachmentKey;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.Phase;
import org.jboss.as.server.deployment.module.ModuleDependency;
import org.jboss.as.server.deployment.module.ModuleSpecification;
import org.jboss.modules.Module;
import org.jboss.modules.ModuleLoader;
import org.jboss.modules.filter.PathFilters;

/** Gives every application Parley's API and beans, and starts it after the adapter. */
public final class ApiProcessors {
    /** Each deployment has it from the phase {@code POST_MODULE} on. */
    public static final AttachmentKey<InstalledAdapter> ADAPTER = AttachmentKey.create(InstalledAdapter.class);

    private static final Set<String> API = Set.of("dev/parley", "dev/parley/admin", "dev/parley/typed");
    private static final Set<String> SPI = Set.of("dev/parley/wildfly/spi");

    /** The JNDI names of the pools that the archive defines. */
    public static final List<String> POOLS =
            List.of("java:/parley/ConnectionFactory", "java:/parley/JmsConnectionFactory");

    private ApiProcessors() {}

    public static void addTo(DeploymentProcessorTarget chain) {
        chain.addDeploymentProcessor(
                Subsystem.NAME, Phase.DEPENDENCIES, Phase.DEPENDENCIES_JMS, ApiProcessors::addModules);
        chain.addDeploymentProcessor(Subsystem.NAME, Phase.FIRST_MODULE_USE, 0, ApiProcessors::awaitAdapter);
        chain.addDeploymentProcessor(
                Subsystem.NAME, Phase.POST_MODULE, Phase.POST_MODULE_JMS_CDI_EXTENSIONS, ApiProcessors::addBeans);
    }

    private static void addModules(DeploymentPhaseContext phase) {
        DeploymentUnit unit = phase.getDeploymentUnit();
        ModuleSpecification modules = unit.getAttachment(Attachments.MODULE_SPECIFICATION);
        ModuleLoader server = Module.getBootModuleLoader();
        if (AdapterDeployment.is(unit)) {
            // A dependency comes before the archive's own copy, so both sides have the same interfaces.
            modules.addSystemDependency(packagesOf(server, Subsystem.MODULE, SPI));
        } else {
            modules.addSystemDependency(
                    packagesOf(unit.getAttachment(Attachments.SERVICE_MODULE_LOADER), AdapterDeployment.MODULE, API));
            modules.addSystemDependency(
                    ModuleDependency.Builder.of(server, "jakarta.jms.api").build());
        }
    }

    private static ModuleDependency packagesOf(ModuleLoader loader, String module, Set<String> paths) {
        ModuleDependency dependency =
                ModuleDependency.Builder.of(loader, module).build();
        dependency.addImportFilter(PathFilters.in(paths), true);
        dependency.addImportFilter(PathFilters.acceptAll(), false);
        return dependency;
    }

    /** The adapter waits for its settings, and an application for the pools, which it may look up as it starts. */
    private static void awaitAdapter(DeploymentPhaseContext phase) {
        phase.addDeploymentDependency(InstalledAdapter.SERVICE, ADAPTER);
        if (DeploymentKinds.needsPools(phase.getDeploymentUnit())) {
            for (String pool : POOLS) {
                phase.addToAttachmentList(
                        Attachments.NEXT_PHASE_DEPS,
                        ContextNames.bindInfoFor(pool).getBinderServiceName());
            }
        }
    }

    private static void addBeans(DeploymentPhaseContext phase) {
        DeploymentUnit unit = phase.getDeploymentUnit();
        if (unit.getParent() == null && !AdapterDeployment.is(unit)) {
            DeploymentKinds.weldOf(unit)
                    .ifPresent(weld -> weld.registerExtensionInstance(
                            unit.getAttachment(ADAPTER).get(AdapterSetup.class).beans(), unit));
        }
    }
}
