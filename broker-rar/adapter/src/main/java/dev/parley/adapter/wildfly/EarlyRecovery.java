package dev.parley.adapter.wildfly;

import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.BrokerPlugin;
import dev.parley.runtime.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has WildFly recover at once after a crash. By itself it needs over four minutes to roll a branch back: its first pass
 * comes before the deployments, its second only notices the branch, and passes are two minutes apart.
 *
 * <p>A marker file exists while the broker runs, so the next start knows of a crash. The broker's own branches do not
 * show that, because a crash can leave a prepared branch in the application's database alone.
 */
public final class EarlyRecovery implements BrokerPlugin {
    private static final Logger LOG = LoggerFactory.getLogger(EarlyRecovery.class);

    @Override
    public Runnable start(Broker broker, Executor threads, Settings settings) {
        Path data = WildFlyServer.dataDirectory();
        if (data == null) {
            return () -> {};
        }
        Path marker = data.resolve("parley-" + broker.id() + ".running");
        RecoveryPasses passes = new RecoveryPasses();
        // The marker alone is not enough, since the first release wrote none.
        boolean needed = Files.exists(marker) || broker.needsRecovery();
        if (needed) {
            passes.start(threads);
        }
        mark(marker, true);
        return () -> {
            passes.stop();
            // If the broker stops before recovery has finished, the marker stays, and the next start asks again.
            mark(marker, needed && !passes.hasCompletedEnough());
        };
    }

    /** A failure only changes how soon recovery runs, so it does not stop the broker. */
    private static void mark(Path marker, boolean running) {
        try {
            if (running) {
                Files.write(marker, new byte[0]);
            } else {
                Files.deleteIfExists(marker);
            }
        } catch (IOException e) {
            LOG.warn(
                    "Parley cannot update {}, so recovery after a crash may take minutes. Make its directory writable.",
                    marker,
                    e);
        }
    }
}
