package dev.parley.wildfly.extension.install;

import org.jboss.as.controller.OperationStepHandler;

/** For operations outside this package that must not run beside the server. */
public final class StoppedServerCheck {
    private StoppedServerCheck() {}

    public static OperationStepHandler before(Runnable action) {
        return ServerFiles.passedTo((context, operation, files) -> {
            StoppedServer.of(context, files);
            action.run();
        });
    }
}
