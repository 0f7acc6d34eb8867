package dev.parley.admin.command;

import dev.parley.BrokerException;
import dev.parley.admin.socket.FrameChannel;
import dev.parley.admin.socket.SocketFile;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.inspect.NodeInspector;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.engine.provider.StoreProviders;
import dev.parley.engine.vault.KeyFile;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.broker.Host;
import dev.parley.runtime.broker.RetryingStart;
import dev.parley.runtime.config.Settings;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say which broker a command works on. */
final class StoreOptions {

    /** Short, so that a database that is down is reported instead of waited for. */
    private static final Duration OPEN_TIMEOUT = Duration.ofSeconds(5);

    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(
            names = "--store",
            paramLabel = "DIRECTORY|URL",
            description = "The broker's directory, or a jdbc:postgresql URL. Default: PARLEY_STORE.")
    private @Nullable String store;

    @Option(names = "--user", paramLabel = "NAME", description = "The PostgreSQL user.")
    private @Nullable String user;

    @Option(
            names = "--password-file",
            paramLabel = "FILE",
            description =
                    "A file with that user's password on its first line. Default: the password in PARLEY_PASSWORD.")
    private @Nullable String passwordFile;

    @Option(names = "--schema", paramLabel = "NAME", description = "The PostgreSQL schema. Default: parley.")
    private @Nullable String schema;

    @Option(
            names = "--key-file",
            paramLabel = "FILE",
            description =
                    "The file with the key that opens the master key. Default: .parley/parley.key in the home directory.")
    private @Nullable String keyFile;

    @Option(
            names = "--set",
            paramLabel = "SETTING=VALUE",
            description = "Gives one of the broker's settings, such as lockTimeout=5000.")
    private Map<String, String> settings = new HashMap<>();

    /** A connection to the broker that has the embedded store open, if one has. */
    Optional<FrameChannel> runningBroker() {
        Optional<FrameChannel> broker = settings().location() instanceof StoreLocation.Directory directory
                ? new SocketFile(directory.path()).connect()
                : Optional.empty();
        if (broker.isPresent() && (keyFile != null || !settings.isEmpty())) {
            Commands.of(command)
                    .terminal()
                    .err()
                    .println("The running broker keeps its own settings, so --set and --key-file have no effect.");
        }
        return broker;
    }

    /** Works on the running broker, or else opens one, creating it if need be, for as long as the work takes. */
    <T> T with(Function<ManagedBroker, T> work) {
        Optional<HostedCommands> running = Commands.of(command).host();
        return running.isPresent()
                ? work.apply(running.get().broker())
                : openFor(true, host -> Brokers.open(settings(), host, InstantSource.system()), work);
    }

    /** As {@link #with}, but a mistyped directory is refused instead of being made into a new broker. */
    <T> T withExisting(Function<ManagedBroker, T> work) {
        if (lacksStore()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "There is no store in " + location().identity() + ". Give the directory that has parley.db.");
        }
        return with(work);
    }

    /** Whether the command runs inside a broker that is serving. */
    boolean isHosted() {
        return Commands.of(command).host().isPresent();
    }

    /** Opens a broker with its HTTP API, metrics and socket, for as long as the work takes. */
    <T> T serve(Function<ManagedBroker, T> work) {
        return openFor(false, host -> Brokers.serve(settings(), host, InstantSource.system()), work);
    }

    /**
     * Hosts a broker in the command line. It has no transaction manager, so the database need not allow prepared
     * transactions.
     */
    private record CommandHost(Executor threads, boolean isVisiting) implements Host {
        @Override
        public boolean commitsInTwoPhases() {
            return false;
        }
    }

    private <T> T openFor(
            boolean visiting, Function<Host, RetryingStart<Broker>> opening, Function<ManagedBroker, T> work) {
        ExecutorService threads = Executors.newCachedThreadPool(task -> {
            Thread thread = new Thread(task, "parley");
            thread.setDaemon(true);
            return thread;
        });
        boolean absent = lacksStore();
        try (RetryingStart<Broker> starting = StoreLockWait.until(
                () -> opening.apply(new CommandHost(threads, visiting)),
                Commands.of(command).terminal())) {
            ManagedBroker broker =
                    new ManagedBroker(starting.await(OPEN_TIMEOUT).engine());
            warnIfNew(broker.inspector().node(), absent);
            return work.apply(broker);
        } finally {
            threads.shutdown();
        }
    }

    /** Warns that the broker is new, because a mistyped directory, database or schema silently gives an empty one. */
    private void warnIfNew(NodeInspector node, boolean wasAbsent) {
        PrintWriter err = Commands.of(command).terminal().err();
        if (location() instanceof StoreLocation.Directory directory) {
            if (wasAbsent) {
                err.printf(
                        "There was no store in %s, so a new one has been made. If you meant another, check --store.%n",
                        directory.path().toAbsolutePath());
            }
        } else if (node.currentCatalog().version() == 0) {
            err.printf(
                    "The broker on %s, is new and has no definitions. If you meant another, check --store and --schema.%n",
                    node.storeDescription());
        }
    }

    /** Whether the options name a directory that holds no store. */
    boolean lacksStore() {
        return location() instanceof StoreLocation.Directory directory
                && !StoreProviders.embedded().isIn(directory.path());
    }

    /** Reads the catalog. Empty if a directory has no store, which this does not create. */
    Optional<Definitions> definitions() {
        return lacksStore()
                ? Optional.empty()
                : Optional.of(
                        with(broker -> broker.inspector().node().latestCatalog().definitions()));
    }

    StoreLocation location() {
        return settings().location();
    }

    KeyFile keyFile() {
        return settings().keyFile();
    }

    private Settings settings() {
        return Commands.of(command).host().map(HostedCommands::settings).orElseGet(this::given);
    }

    private Settings given() {
        Map<String, String> given = new HashMap<>(settings);
        Optional.ofNullable(store).ifPresent(value -> given.put("store", value));
        Optional.ofNullable(user).ifPresent(value -> given.put("user", value));
        Optional.ofNullable(passwordFile).ifPresent(value -> given.put("passwordFile", value));
        Optional.ofNullable(schema).ifPresent(value -> given.put("schema", value));
        Optional.ofNullable(keyFile).ifPresent(value -> given.put("keyFile", value));
        return Settings.resolve(given, null);
    }
}
