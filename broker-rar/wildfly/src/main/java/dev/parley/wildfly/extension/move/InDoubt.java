package dev.parley.wildfly.extension.move;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.arjuna.ats.arjuna.common.Uid;
import com.arjuna.ats.arjuna.exceptions.ObjectStoreException;
import com.arjuna.ats.arjuna.objectstore.ObjectStoreIterator;
import com.arjuna.ats.arjuna.objectstore.RecoveryStore;
import com.arjuna.ats.arjuna.objectstore.StoreManager;
import com.arjuna.ats.arjuna.recovery.RecoveryManager;
import com.arjuna.ats.arjuna.state.InputObjectState;
import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import jakarta.jms.ConnectionFactory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import javax.transaction.xa.XAResource;
import org.apache.activemq.artemis.core.server.ActiveMQServer;

/**
 * The transactions that must end before another message moves: those that Artemis has prepared, and the batches that are still in the
 * server's transaction log. Narayana, the server's transaction manager, decides each outcome.
 *
 * @param parleyResource the JNDI name of Parley's resource
 */
record InDoubt(ActiveMQServer server, ConnectionFactory pool, String parleyResource, Consumer<String> progress) {
    /** Recovery has not ended them. */
    static final class Unresolved extends Exception {
        private static final long serialVersionUID = 1L;

        Unresolved(String message) {
            super(message);
        }
    }

    /** By default a pass takes ten seconds, and Narayana watches a branch with no log entry for twenty before it rolls it back. */
    private static final int PASSES = 6;

    private static final String TRANSACTION = "/StateManager/BasicAction/TwoPhaseCoordinator/AtomicAction";

    /**
     * Also closes the log entry of a batch that Artemis had committed before a kill. Narayana does that only once it has asked a
     * resource of the entry's name, which the pool's own resource for recovery does not have.
     */
    void recoverAfterBoot(XAResource artemis) throws Unresolved {
        XARecoveryModule module = XARecoveryModule.getRegisteredXARecoveryModule();
        XAResourceRecoveryHelper helper = new XAResourceRecoveryHelper() {
            @Override
            public boolean initialise(String unused) {
                return true;
            }

            @Override
            public XAResource[] getXAResources() {
                return new XAResource[] {artemis};
            }
        };
        module.addXAResourceRecoveryHelper(helper);
        try {
            runPasses(bothResources());
        } finally {
            module.removeXAResourceRecoveryHelper(helper);
        }
        requireNone();
    }

    boolean isEmpty() throws Unresolved {
        return list(bothResources()).isEmpty();
    }

    void recover() throws Unresolved {
        runPasses(List.of(parleyResource));
        requireNone();
    }

    private List<String> bothResources() {
        return List.of(parleyResource, ArtemisLeftovers.FACTORY);
    }

    private void runPasses(List<String> resources) throws Unresolved {
        if (list(resources).isEmpty()) {
            return;
        }
        progress.accept("Transactions are in doubt. The server recovers them first, which can take a minute.");
        // Artemis's pool registers for recovery when it makes its first connection.
        pool.createContext().close();
        RecoveryManager recovery = RecoveryManager.manager();
        // A server that starts suspended has suspended recovery too, and a scan would wait for ever.
        recovery.resume();
        for (int pass = 0; pass < PASSES && !list(resources).isEmpty(); pass++) {
            recovery.scan();
        }
    }

    /** Artemis lists its own branches, so a log entry that names only Artemis holds nothing up. */
    private void requireNone() throws Unresolved {
        List<String> open = list(List.of(parleyResource));
        if (!open.isEmpty()) {
            throw new Unresolved(
                    "Recovery has not ended the transactions %s. Give the server the node id and the transaction log that it had when they began."
                            .formatted(open));
        }
    }

    /** Artemis's prepared branches, and the log entries that have one of these resources. */
    private List<String> list(List<String> resources) throws Unresolved {
        List<String> open = new ArrayList<>();
        server.getResourceManager().getPreparedTransactions().forEach(xid -> open.add(xid.toString()));
        try {
            RecoveryStore log = StoreManager.getRecoveryStore();
            ObjectStoreIterator entries = new ObjectStoreIterator(log, TRANSACTION);
            for (Uid id = entries.iterate(); id.notEquals(Uid.nullUid()); id = entries.iterate()) {
                InputObjectState entry = log.read_committed(id, TRANSACTION);
                if (entry != null && namesAny(entry, resources)) {
                    open.add(id.toString());
                }
            }
        } catch (ObjectStoreException | IOException e) {
            Unresolved unreadable = new Unresolved("The server's transaction log cannot be read. Check its directory.");
            unreadable.initCause(e);
            throw unreadable;
        }
        return open;
    }

    /** An entry has the JNDI name of each resource that has yet to commit, so recovery can leave one with only Parley's. */
    private static boolean namesAny(InputObjectState entry, List<String> resources) {
        String content = new String(entry.buffer(), ISO_8859_1);
        return resources.stream().anyMatch(content::contains);
    }
}
