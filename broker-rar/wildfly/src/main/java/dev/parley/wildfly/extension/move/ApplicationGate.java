package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.extension.adapter.Deployments;
import dev.parley.wildfly.extension.model.Subsystem;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentUnit;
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
        chain.addDeploymentProcessor(Subsystem.NAME, Phase.STRUCTURE, Phase.STRUCTURE_MOUNT + 1, phase -> {
            if (!isApplication(phase.getDeploymentUnit())) {
                return;
            }
            phase.addToAttachmentList(Attachments.NEXT_PHASE_DEPS, forScript ? NEVER : MoveService.NAME);
            if (forScript) {
                // Stopping this phase removes the next one, which the boot would otherwise report as a failure.
                phase.getServiceRegistry()
                        .getRequiredService(phase.getPhaseServiceName())
                        .setMode(ServiceController.Mode.NEVER);
            }
        });
    }

    /** Parley's store and the recovery of transactions may need adapters, datasources and JDBC drivers. */
    private static boolean isApplication(DeploymentUnit unit) {
        String name = unit.getName();

        return unit.getParent() == null
                && Deployments.needsPools(unit)
                && !name.endsWith(".rar")
                && !name.endsWith(".xml");
    }
}
