package dev.parley.adapter.wildfly;

import dev.parley.BrokerException;
import dev.parley.engine.provider.StoreLocation;
import jakarta.resource.spi.work.WorkManager;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks that this version of WildFly has the internals that this package relies on. Each check looks up the same classes and methods
 * as the code that needs them. It runs once for each broker, before the store is opened.
 */
public final class ServerCheck {

    /** Why the setting {@code datasource} is refused. It is a sentence without its full stop. */
    public static final String UNSAFE_DATASOURCE =
            "With the setting 'datasource' a crash could commit a message without the application's data, or the reverse,"
                    + " since this server does not show whether a transaction's resources are all XA";

    private static final Logger LOG = LoggerFactory.getLogger(ServerCheck.class);

    private interface Probe {
        void run() throws ReflectiveOperationException;
    }

    /** What Parley needs of the server, and what an operator is told if it is missing. */
    private record Need(Probe probe, String consequence, String remedy) {

        Optional<String> mismatch() {
            try {
                probe.run();
                return Optional.empty();
            } catch (ReflectiveOperationException | LinkageError | ClassCastException e) {
                Throwable reason = e instanceof InvocationTargetException ? e.getCause() : e;
                return Optional.of("%s (%s). %s.".formatted(consequence, reason, remedy));
            }
        }
    }

    private static final Need ENLISTED_RESOURCES = new Need(
            NarayanaResources::new,
            UNSAFE_DATASOURCE,
            "Set 'store' to the database's JDBC URL instead, or use a version of WildFly that Parley is tested on");

    private static final Need RESOURCE_NAMES = new Need(
            ResourceNames::wrapper,
            "After a crash, a delivery that has committed can stay in the server's transaction log as in doubt",
            "Remove such an entry once parley-cli diagnose shows no branch in doubt");

    private static final Need NODE_ID = new Need(
            WildFlyServer::narayanaNodeId,
            "Parley may not notice that two servers on its database have the same transaction node id",
            "Give each server an id of its own");

    private static final Need RECOVERY = new Need(
            RecoveryPasses::probe,
            "After a crash, prepared transactions keep their conversations locked until the server's own recovery runs",
            "Shorten the transaction manager's recovery period if that is too long");

    private static final Need UNAVAILABLE_BEANS = new Need(
            UnavailableBeans::probe,
            "A delivery that the server refuses while it suspends or stops counts as a failure of the message",
            "Stop the delivery to message-driven beans before you suspend the server");

    private static final Need RESUME = new Need(
            ServerResume::probe,
            "A message-driven bean that Parley refuses may abort the server's boot",
            "Try each application by deploying it to a running server first");

    private static final Need STOP_ORDER = new Need(
            DatasourceStopOrder::probe,
            "The server may stop the datasource before Parley, which then flags the waiting messages as redelivered",
            "Nothing is lost. To avoid the flag, use a version of WildFly that Parley is tested on");

    private ServerCheck() {}

    /**
     * Logs what does not match, in one warning.
     *
     * @throws BrokerException if a mismatch would endanger messages on this store
     */
    public static void run(StoreLocation store, WorkManager workManager) {
        List<String> mismatches = mismatches(store, workManager);
        if (mismatches.isEmpty()) {
            LOG.info("This server has all the internals of WildFly that Parley relies on.");
        } else {
            LOG.warn(
                    "This server lacks internals of WildFly that Parley relies on. Parley starts, with these limits:{}",
                    mismatches.stream()
                            .map(line -> System.lineSeparator() + "- " + line)
                            .collect(Collectors.joining()));
        }
    }

    static List<String> mismatches(StoreLocation store, WorkManager workManager) {
        List<Need> needs = new ArrayList<>(List.of(RECOVERY, UNAVAILABLE_BEANS, RESUME));
        needs.add(new Need(
                () -> DetachedWork.adapterSetter(workManager),
                "The adapter's classes can stay in memory after it is undeployed",
                "Restart the server instead of redeploying the adapter"));
        if (store instanceof StoreLocation.Datasource) {
            ENLISTED_RESOURCES.mismatch().ifPresent(danger -> {
                throw new BrokerException(BrokerException.CONFIGURATION, danger);
            });
            needs.add(STOP_ORDER);
        } else {
            needs.add(RESOURCE_NAMES);
        }
        if (!(store instanceof StoreLocation.Directory)) {
            needs.add(NODE_ID);
        }
        return needs.stream().flatMap(need -> need.mismatch().stream()).toList();
    }
}
