package dev.parley.wildfly.extension.install;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.dmr.ModelNode;

/** A server that runs only to have its configuration changed, as the CLI's {@code embed-server} does. */
record StoppedServer(OperationContext context, ServerFiles files) {
    private static final String BASE_DIRECTORY = "-Djboss.server.base.dir=";

    /** Changes files other than the configuration. */
    interface FileChange {
        void run() throws IOException;
    }

    static StoppedServer of(OperationContext context, ServerFiles files) throws OperationFailedException {
        if (context.isNormalServer()) {
            throw new OperationFailedException(
                    "The server is running. Stop it, and use the script in bin, without connecting to a server.");
        }
        Path base = files.base();
        Optional<ProcessHandle> running = ProcessHandle.allProcesses()
                .filter(process -> !process.equals(ProcessHandle.current()) && runsServerIn(process, base))
                .findAny();
        if (running.isPresent()) {
            throw new OperationFailedException(
                    "Process %d runs the server in %s, and would overwrite the changes. Stop it first."
                            .formatted(running.get().pid(), base));
        }
        return new StoppedServer(context, files);
    }

    Node configuration() {
        return new Node(
                PathAddress.EMPTY_ADDRESS,
                context.readResourceFromRoot(PathAddress.EMPTY_ADDRESS, true).clone());
    }

    String fileName() {
        return files.configuration().getFileName().toString();
    }

    /** Runs the operations as part of the current one. The files change once those have succeeded, before the configuration is written, and {@code whenWritten} runs after that. */
    void apply(List<ModelNode> operations, FileChange change, Runnable whenWritten) {
        ModelNode all = Util.createOperation("composite", PathAddress.EMPTY_ADDRESS);
        all.get("steps").set(operations);
        ModelNode response = new ModelNode();
        context.addStep(
                response,
                all,
                context.getRootResourceRegistration().getOperationHandler(PathAddress.EMPTY_ADDRESS, "composite"),
                OperationContext.Stage.MODEL,
                true);
        context.addStep(
                (same, unused) -> {
                    try {
                        change.run();
                    } catch (IOException e) {
                        throw new OperationFailedException(
                                "Parley cannot write in the server's directory: %s. Run this as the server's user."
                                        .formatted(e),
                                e);
                    }
                },
                OperationContext.Stage.VERIFY);
        context.completeStep((result, same, unused) -> {
            if (result == OperationContext.ResultAction.KEEP) {
                whenWritten.run();
            } else if (response.hasDefined("failure-description")) {
                context.getFailureDescription().set(response.get("failure-description"));
            }
        });
    }

    /** The arguments of other users' processes, and of any on Windows, cannot be read. */
    private static boolean runsServerIn(ProcessHandle process, Path base) {
        List<String> arguments =
                process.info().arguments().stream().flatMap(Stream::of).toList();
        return arguments.contains("org.jboss.as.standalone")
                && arguments.stream()
                        .filter(argument -> argument.startsWith(BASE_DIRECTORY))
                        .map(argument -> Path.of(argument.substring(BASE_DIRECTORY.length()))
                                .normalize())
                        .anyMatch(base::equals);
    }
}
