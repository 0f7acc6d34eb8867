package dev.parley.wildfly.extension.adapter;

import dev.parley.wildfly.extension.model.Subsystem;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.as.server.ServerEnvironment;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.dmr.ModelNode;
import org.jboss.logging.Logger;

/**
 * Deploys the archive that the module holds, without writing that to the configuration.
 *
 * <p>It is the archive that users can also deploy themselves, under the same runtime name. So their pools, manifest lines and
 * transaction logs stay valid, and the server's telemetry, which only deployments get, reaches it.
 */
public final class AdapterDeployment {
    /** The module that the server makes of the archive. */
    public static final String MODULE = "deployment." + Subsystem.ADAPTER;

    /** The name differs from the runtime name, so that a disabled deployment of the user's can keep that one. */
    private static final PathAddress ADDRESS = PathAddress.pathAddress("deployment", "parley-subsystem");

    private static final Logger LOG = Logger.getLogger(AdapterDeployment.class);

    private AdapterDeployment() {}

    public static void add(OperationContext context) throws OperationFailedException {
        hideScannedArchive();
        ModelNode add = Util.createAddOperation(ADDRESS);
        add.get("runtime-name").set(Subsystem.ADAPTER);
        add.get("enabled").set(true);
        add.get("persistent").set(false);
        ModelNode content = add.get("content").add();
        content.get("path").set(archive().toString());
        content.get("archive").set(true);
        context.addStep(
                add,
                context.getRootResourceRegistration().getOperationHandler(ADDRESS, "add"),
                OperationContext.Stage.MODEL);
    }

    /** Whether the unit is the adapter, and not an application. */
    public static boolean is(DeploymentUnit unit) {
        return unit.getParent() == null && unit.getName().equals(Subsystem.ADAPTER);
    }

    private static void hideScannedArchive() throws OperationFailedException {
        ScannedArchive copy = new ScannedArchive(Path.of(System.getProperty(ServerEnvironment.SERVER_BASE_DIR)));
        if (copy.isVisible()) {
            LOG.warnf(
                    "%s is not deployed, since the subsystem parley has its own copy. Applications need no change.",
                    copy.path());
            try {
                copy.hide();
            } catch (IOException e) {
                throw new OperationFailedException(
                        "The subsystem parley cannot disable %s. Delete that file.".formatted(copy.path()), e);
            }
        }
    }

    private static Path archive() throws OperationFailedException {
        URL found = AdapterDeployment.class.getResource("/" + Subsystem.ADAPTER);
        if (found == null) {
            throw new OperationFailedException(
                    "The module %s has no adapter/%s. Unzip parley-wildfly.zip over the server again."
                            .formatted(Subsystem.MODULE, Subsystem.ADAPTER));
        }
        try {
            return Path.of(found.toURI());
        } catch (URISyntaxException e) {
            throw new OperationFailedException(e);
        }
    }
}
