package dev.parley.admin.command;

import dev.parley.admin.terminal.Terminal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Keeps a broker running until the process is told to stop. */
@Command(
        name = "serve",
        description =
                "Runs a broker or a forwarder with no application server, until SIGTERM or Ctrl-C. It listens for other brokers if it has a started endpoint.",
        footer = {
            "%nExamples:",
            "  serve --store data --init forwarder.sql",
            "  serve --store jdbc:postgresql://db/shop?sslmode=verify-full --user shop --set maxConnections=8"
        })
final class ServeCommand implements Callable<Integer>, NeedsOwnProcess {

    /**
     * How long a shutdown waits for the store to close. Exiting sooner loses nothing, and a hung store must not block
     * it.
     */
    private static final int SECONDS_TO_CLOSE = 30;

    @Mixin
    private StoreOptions store = new StoreOptions();

    @Mixin
    private final ScriptRunner scripts;

    @Option(
            names = "--init",
            paramLabel = "FILE",
            description = "A script to execute as run does, once the broker is up, or - for standard input.")
    private List<String> files = new ArrayList<>();

    private final Terminal terminal;
    private final CompletableFuture<Void> stopping = new CompletableFuture<>();
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    ServeCommand(Terminal terminal) {
        this.terminal = terminal;
        scripts = new ScriptRunner(terminal);
    }

    @Override
    public Integer call() {
        // A long-running process needs timestamps in its log.
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.showDateTime", "true");
        Function<ManagedBroker, Integer> init = scripts.atStart(files);
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop, "parley-stop"));
        try {
            int status = store.serve(broker -> serve(broker, init));
            terminal.err().println("Parley has stopped.");
            return status;
        } finally {
            closed.complete(true);
        }
    }

    /** The script has a thread of its own, since it may be waiting when the signal comes. */
    private int serve(ManagedBroker broker, Function<ManagedBroker, Integer> init) {
        Thread script = new Thread(() -> initialise(broker, init), "parley-init");
        script.setDaemon(true);
        script.start();
        try {
            stopping.join();
            return 0;
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private void initialise(ManagedBroker broker, Function<ManagedBroker, Integer> init) {
        try {
            Integer unused = init.apply(broker);
            terminal.err()
                    .println("Parley is serving broker "
                            + broker.inspector().node().brokerId() + ".");
        } catch (RuntimeException | Error e) {
            stopping.completeExceptionally(e);
        }
    }

    private void stop() {
        stopping.complete(null);
        closed.completeOnTimeout(false, SECONDS_TO_CLOSE, TimeUnit.SECONDS).join();
    }
}
