package dev.parley.runtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Savepoint;
import dev.parley.XABrokerSession;
import dev.parley.engine.store.BranchId;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;

/** An XA transaction on one broker, and the model's record of what it has done and holds. */
final class Work {
    final Machine machine;
    final XABrokerSession session;

    /** The groups that it certainly holds, and the services of all that it may hold. */
    final Set<UUID> groups = new HashSet<>();

    final Set<String> services = new HashSet<>();
    boolean prepared;

    private final BranchId id;
    private Map<Side, Side.State> changed = new LinkedHashMap<>();
    private Savepoint savepoint;
    private Map<Side, Side.State> saved;

    Work(Machine machine, int number) throws XAException {
        this.machine = machine;
        id = new BranchId(1, HexFormat.of().toHexDigits(number), "01");
        session = machine.session();
        session.xaResource().start(id, XAResource.TMNOFLAGS);
    }

    Side.State view(Side side) {
        return changed.getOrDefault(side, side.committed);
    }

    Side.State change(Side side) {
        return changed.computeIfAbsent(side, unchanged -> unchanged.committed.copy());
    }

    /** Sets a savepoint, or goes back to the one that is set. */
    String useSavepoint() {
        if (savepoint == null) {
            savepoint = session.savepoint();
            saved = new LinkedHashMap<>();
            changed.forEach((side, state) -> saved.put(side, state.copy()));
            return "sets a savepoint";
        }
        savepoint.rollback();
        savepoint = null;
        changed = saved;
        return "goes back to its savepoint";
    }

    /** Returns false if it had changed nothing, and is over. */
    boolean prepare() throws XAException {
        session.xaResource().end(id, XAResource.TMSUCCESS);
        prepared = session.xaResource().prepare(id) == XAResource.XA_OK;
        if (!prepared) {
            applyToModel();
        }
        return prepared;
    }

    /** A yes vote is final: after prepare this must not throw, whatever has happened since. */
    void commit() throws XAException {
        resource(XAResource.TMSUCCESS).commit(id, !prepared);
        applyToModel();
    }

    void rollback() throws XAException {
        try {
            resource(XAResource.TMFAIL).rollback(id);
        } catch (XAException e) {
            assertThat(!prepared && e.errorCode >= XAException.XA_RBBASE)
                    .as("it has rolled back: %s", e)
                    .isTrue();
        }
    }

    private XAResource resource(int endFlag) throws XAException {
        if (prepared) {
            XAResource recovering = machine.session().xaResource();
            assertThat(recovering.recover(XAResource.TMSTARTRSCAN)).contains(id);
            return recovering;
        }
        session.xaResource().end(id, endFlag);
        return session.xaResource();
    }

    private void applyToModel() {
        changed.forEach((side, state) -> side.committed = state);
    }

    @Override
    public String toString() {
        return machine + "/" + Integer.parseInt(id.global(), 16);
    }
}
