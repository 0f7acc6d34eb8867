package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.extension.adapter.DeploymentKinds;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.function.Predicate;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.DeploymentUnitProcessingException;
import org.jboss.as.server.deployment.Phase;
import org.jboss.msc.service.ServiceController;
import org.jboss.msc.service.ServiceName;

/** Keeps applications from starting before the move, so that what they send comes after the old messages. */
final class ApplicationGate {
    /** No service has this name. */
    private static final ServiceName NEVER = MoveService.NAME.append("never");

    private ApplicationGate() {}

    /** With {@code forScript}, applications do not start after the move either. */
    static void addTo(DeploymentProcessorTarget chain, boolean forScript) {
        addTo(chain, Phase.STRUCTURE, Phase.STRUCTURE_MOUNT + 1, forScript, DeploymentKinds::isApplicationByName);
        // Only a later phase shows whether a jar with a JDBC driver is an application too.
        addTo(
                chain,
                Phase.FIRST_MODULE_USE,
                1,
                forScript,
                unit -> DeploymentKinds.hasDriver(unit) && DeploymentKinds.hasBeans(unit));
    }

    private static void addTo(
            DeploymentProcessorTarget chain,
            Phase last,
            int priority,
            boolean forScript,
            Predicate<DeploymentUnit> waits) {
        chain.addDeploymentProcessor(Subsystem.NAME, last, priority, phase -> {
            if (waits.test(phase.getDeploymentUnit())) {
                await(phase, forScript);
            }
        });
        chain.addDeploymentProcessor(Subsystem.NAME, last.next(), 1, phase -> {
            if (waits.test(phase.getDeploymentUnit()) && !MoveService.hasMovedAll()) {
                throw new DeploymentUnitProcessingException(
                        "No application starts while messages remain in Artemis, as its own would overtake them. The error of this boot's move has the cause and the remedy.");
            }
        });
    }

    private static void await(DeploymentPhaseContext phase, boolean forScript) {
        phase.addToAttachmentList(Attachments.NEXT_PHASE_DEPS, forScript ? NEVER : MoveService.NAME);
        if (forScript) {
            // Stopping this phase removes the next one, which the boot would otherwise report as a failure.
            phase.getServiceRegistry()
                    .getRequiredService(phase.getPhaseServiceName())
                    .setMode(ServiceController.Mode.NEVER);
        }
    }
}
