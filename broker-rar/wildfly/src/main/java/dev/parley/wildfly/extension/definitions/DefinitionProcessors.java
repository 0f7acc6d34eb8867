package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.extension.adapter.DeploymentKinds;
import dev.parley.wildfly.extension.jms.ConfiguredNames;
import dev.parley.wildfly.extension.model.Subsystem;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnitProcessor;
import org.jboss.as.server.deployment.Phase;

/** The steps of a deployment that hand its JMS definitions and its message-driven beans to Parley. */
public final class DefinitionProcessors {

    /** In each phase, this comes after WildFly's processors that read definitions. */
    private static final int LATE = 0x7000;

    private final Ownership ownership;
    private final boolean hasBeans;
    private final AnnouncedNames announced = new AnnouncedNames();

    /** Reads the configuration, as the server boots. */
    public DefinitionProcessors(OperationContext context, boolean defaultProvider) {
        OtherProviders others = OtherProviders.read(context);
        ownership = new Ownership(defaultProvider, others);
        hasBeans = OtherProviders.hasSubsystem(context, "ejb3");
    }

    public void addTo(DeploymentProcessorTarget chain) {
        DestinationFiles files = new DestinationFiles(ownership, announced);
        ResourceDefinitions definitions = new ResourceDefinitions(ownership, announced);
        add(chain, Phase.STRUCTURE, LATE, announced);
        add(chain, Phase.PARSE, LATE, files::take);
        // Annotations are taken early, so that other deployments learn their names. Descriptors are read only later.
        add(chain, Phase.PARSE, LATE + 1, definitions);
        add(chain, Phase.FIRST_MODULE_USE, LATE, DefinitionProcessors::awaitConfiguredNames);
        add(chain, Phase.POST_MODULE, LATE, definitions);
        add(chain, Phase.INSTALL, 0, files::bind);
        // A server without the subsystem may also lack the classes that these two use.
        if (hasBeans) {
            BeanAdapters adapters = new BeanAdapters(ownership);
            add(chain, Phase.POST_MODULE, Phase.POST_MODULE_EJB_RESOURCE_ADAPTER_MERGE - 1, adapters::chooseDefault);
            add(chain, Phase.POST_MODULE, LATE + 1, adapters::redirect);
            add(chain, Phase.INSTALL, 1, new BeanDependencies(announced));
        }
    }

    private static void add(DeploymentProcessorTarget chain, Phase phase, int priority, DeploymentUnitProcessor step) {
        chain.addDeploymentProcessor(Subsystem.NAME, phase, priority, step);
    }

    private static void awaitConfiguredNames(DeploymentPhaseContext phase) {
        if (DeploymentKinds.needsPools(phase.getDeploymentUnit())) {
            phase.addToAttachmentList(Attachments.NEXT_PHASE_DEPS, ConfiguredNames.SERVICE);
        }
    }
}
