package dev.parley.wildfly.extension.adapter;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.services.path.PathManager;
import org.jboss.as.server.ServerEnvironment;
import org.jboss.dmr.ModelNode;

/**
 * Keeps messages out of the directory that a bootable jar unpacks itself into. WildFly deletes that at exit, even one
 * that {@code --install-dir} names, and ignores {@code jboss.server.data.dir}.
 */
final class BootableJar {
    private static final String MAIN_CLASS = "org/wildfly/core/jar/boot/Main.class";
    private static final String IDENTITY = "parley.installation";
    private static final PathAddress TRANSACTIONS = PathAddress.pathAddress("subsystem", "transactions");

    private BootableJar() {}

    /** Ends the boot if the store, or the log that decides its prepared transactions, would be deleted. */
    static void requireLastingData(OperationContext context, Map<String, String> attributes)
            throws OperationFailedException {
        // On a datasource the broker has no files and prepares nothing itself.
        if (ClassLoader.getSystemResource(MAIN_CLASS) == null
                || storeSetting("datasource", attributes).isPresent()) {
            return;
        }
        Path home = Path.of(System.getProperty(ServerEnvironment.HOME_DIR))
                .toAbsolutePath()
                .normalize();
        List<String> losses = new ArrayList<>();
        if (storeSetting("store", attributes)
                .map(store -> !store.startsWith("jdbc:") && isIn(home, store))
                .orElse(true)) {
            losses.add("Parley's store is there, so every message would be lost. Set PARLEY_STORE, or the attribute"
                    + " 'store', to a directory that lasts or to a jdbc:postgresql URL.");
        }
        Optional<String> log = transactionLog(context);
        if (log.isPresent() && isIn(home, log.get())) {
            losses.add("The transaction log is there, so a crash could commit half of a transaction. Set"
                    + " PARLEY_TRANSACTION_LOG to a directory that lasts. The layer parley makes that variable the"
                    + " object-store-path of /subsystem=transactions.");
        }
        if (!losses.isEmpty()) {
            throw refusal(
                    context,
                    "Parley does not start, since this bootable jar deletes %s at exit. %s"
                            .formatted(home, String.join(" ", losses)));
        }
        if (log.isPresent()) {
            restoreIdentity(context, Path.of(log.get()));
        }
    }

    /**
     * The adapter reads the server's identity from the data directory. With a new one after a crash, a store on
     * PostgreSQL would take the prepared transactions for another server's, and refuse this one.
     */
    private static void restoreIdentity(OperationContext context, Path log) throws OperationFailedException {
        Path kept = log.resolve(IDENTITY);
        try {
            if (!Files.exists(kept) || Files.size(kept) == 0) {
                Files.createDirectories(log);
                Files.writeString(kept, UUID.randomUUID() + "\n", CREATE, SYNC);
            }
            Files.copy(
                    kept, Path.of(System.getProperty(ServerEnvironment.SERVER_DATA_DIR), IDENTITY), REPLACE_EXISTING);
        } catch (IOException e) {
            throw refusal(
                    context,
                    "Parley cannot keep this server's identity in %s: %s. Make it writable.".formatted(kept, e));
        }
    }

    /** A failure alone would let the boot go on, and the adapter start with its default store. */
    private static OperationFailedException refusal(OperationContext context, String message) {
        context.setRollbackOnly();
        return new OperationFailedException(message);
    }

    /** As in the broker, an attribute for either kind of store hides the system properties and variables for both. */
    private static Optional<String> storeSetting(String name, Map<String, String> attributes) {
        String value = attributes.containsKey("store") || attributes.containsKey("datasource")
                ? attributes.get(name)
                : System.getProperty("parley." + name, System.getenv("PARLEY_" + name.toUpperCase(Locale.ROOT)));
        return Optional.ofNullable(value).map(String::strip).filter(text -> !text.isEmpty());
    }

    /** Empty if the log is in a database. */
    @SuppressWarnings("deprecation") // An operation has no other way to a service's value.
    private static Optional<String> transactionLog(OperationContext context) throws OperationFailedException {
        ModelNode model = context.resolveExpressions(
                context.readResourceFromRoot(TRANSACTIONS, false).getModel());
        if (model.get("use-jdbc-store").asBoolean(false)) {
            return Optional.empty();
        }
        PathManager paths = (PathManager) requireNonNull(context.getServiceRegistry(false)
                .getRequiredService(context.getCapabilityServiceName(PathManager.SERVICE_DESCRIPTOR))
                .getValue());
        return Optional.of(paths.resolveRelativePathEntry(
                model.get("object-store-path").asString("tx-object-store"),
                model.get("object-store-relative-to").asStringOrNull()));
    }

    private static boolean isIn(Path directory, String path) {
        return Path.of(path).toAbsolutePath().normalize().startsWith(directory);
    }
}
