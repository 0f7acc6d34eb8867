package dev.parley.wildfly.extension.install;

import java.nio.file.Path;
import java.util.List;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.OperationStepHandler;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.dmr.ModelNode;

/** Where a server keeps its configuration, its data and the content of its deployments. */
record ServerFiles(Path base, Path configuration, Path data, Path content) {
    private static final PathAddress ENVIRONMENT = PathAddress.pathAddress("core-service", "server-environment");

    /** An operation's handler that needs them. */
    interface Handler {
        void execute(OperationContext context, ModelNode operation, ServerFiles files) throws OperationFailedException;
    }

    /** A handler learns these paths only from an operation that runs before it. */
    static OperationStepHandler passedTo(Handler handler) {
        return (context, operation) -> {
            ModelNode responses = new ModelNode();
            // Each step is put first, so they run in the other order.
            context.addStep(
                    (same, unused) -> handler.execute(context, operation, of(responses)),
                    OperationContext.Stage.MODEL,
                    true);
            for (String name : List.of("base-dir", "config-file", "data-dir", "content-dir")) {
                context.addStep(
                        responses.get(name),
                        Util.getReadAttributeOperation(ENVIRONMENT, name),
                        context.getRootResourceRegistration().getOperationHandler(ENVIRONMENT, "read-attribute"),
                        OperationContext.Stage.MODEL,
                        true);
            }
        };
    }

    private static ServerFiles of(ModelNode responses) {
        return new ServerFiles(
                path(responses, "base-dir"),
                path(responses, "config-file"),
                path(responses, "data-dir"),
                path(responses, "content-dir"));
    }

    private static Path path(ModelNode responses, String name) {
        return Path.of(responses.require(name).require("result").asString())
                .toAbsolutePath()
                .normalize();
    }
}
