package dev.parley.wildfly.extension.move;

import dev.parley.wildfly.extension.install.StoppedServerCheck;
import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationDefinition;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.SimpleOperationDefinitionBuilder;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.as.controller.registry.Resource;
import org.jboss.as.server.AbstractDeploymentChainStep;
import org.jboss.as.server.DeploymentProcessorTarget;
import org.jboss.dmr.ModelNode;

/**
 * The operations behind {@code parley-move.cli}, and the move with which an ordinary boot begins. This class loads none of Artemis's,
 * since a server need not have them.
 */
public final class MoveOperation {
    /** Set by the script in its admin-only server, and read after its reload. That JVM ends with the script. */
    private static final AtomicBoolean FOR_SCRIPT = new AtomicBoolean();

    private MoveOperation() {}

    public static void register(ManagementResourceRegistration subsystem) {
        subsystem.registerOperationHandler(
                named("prepare-move"), StoppedServerCheck.before(() -> FOR_SCRIPT.set(true)));
        subsystem.registerOperationHandler(named("move-messages"), MoveOperation::move);
    }

    /** Called in the runtime stage of a boot. */
    public static void atBoot(OperationContext context) {
        if (!context.isNormalServer() || !hasLeftovers(context)) {
            return;
        }
        boolean forScript = FOR_SCRIPT.get();
        MoveService.install(context, !forScript);
        context.addStep(
                new AbstractDeploymentChainStep() {
                    @Override
                    protected void execute(DeploymentProcessorTarget chain) {
                        ApplicationGate.addTo(chain, forScript);
                    }
                },
                OperationContext.Stage.RUNTIME);
    }

    private static OperationDefinition named(String name) {
        return new SimpleOperationDefinitionBuilder(name, Subsystem.descriptions(MoveOperation.class, Subsystem.NAME))
                .setRuntimeOnly()
                .build();
    }

    private static boolean hasLeftovers(OperationContext context) {
        Resource artemis = context.readResourceFromRoot(PathAddress.EMPTY_ADDRESS)
                .getChild(ArtemisLeftovers.SUBSYSTEM.getLastElement());
        return artemis != null && artemis.hasChild(ArtemisLeftovers.SERVER.getLastElement());
    }

    private static void move(OperationContext context, ModelNode operation) throws OperationFailedException {
        if (!FOR_SCRIPT.get() || !context.isNormalServer() || !hasLeftovers(context)) {
            throw new OperationFailedException("Messages move only while no application runs. Stop the server, and run "
                    + ArtemisLeftovers.COMMAND);
        }
        context.addStep((same, unused) -> MoveService.runForScript(), OperationContext.Stage.RUNTIME);
    }
}
