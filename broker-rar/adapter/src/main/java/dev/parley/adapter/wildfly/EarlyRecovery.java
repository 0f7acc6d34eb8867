package dev.parley.adapter.wildfly;

import dev.parley.runtime.broker.Broker;
import dev.parley.engine.Engine;
import dev.parley.runtime.broker.BrokerPlugin;
import dev.parley.runtime.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has WildFly recover at once after a crash. Left alone, it needs over four minutes to roll a branch back: its first
 * pass comes before the deployments, its second only notices the branch, and passes are two minutes apart.
 *
 * <p>A file marks a running broker, because a crash can leave the application's database with a prepared branch and
 * the broker with none.
 */
public final class EarlyRecovery implements BrokerPlugin {
    private static final Logger LOG = LoggerFactory.getLogger(EarlyRecovery.class);

    @Override
    public Runnable start(Broker broker, Executor threads, Settings settings) {
        Path data = WildFlyHost.dataDirectory();
        if (data == null) {
            return () -> {};
        }
        Path marker = data.resolve("parley-" + broker.id() + ".running");
        RecoveryPasses passes = new RecoveryPasses();
        // The marker alone is not enough, since the first release wrote none.
        boolean needed = Files.exists(marker)
                || broker.needsRecovery();
        if (needed) {
            passes.start(threads);
        }
        mark(marker, true);
        return () -> {
            passes.stop();
            // A reload soon after the boot leaves the recovery to the next start.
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
