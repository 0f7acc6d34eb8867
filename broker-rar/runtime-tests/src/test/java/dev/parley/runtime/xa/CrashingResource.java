package dev.parley.runtime.xa;

import dev.parley.runtime.Parley;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** A resource with no data of its own, which closes a broker as soon as it finds that broker prepared. */
final class CrashingResource implements XAResource {

    private final Parley victim;
    private boolean crashed;

    CrashingResource(Parley victim) {
        this.victim = victim;
    }

    @Override
    public int prepare(Xid xid) throws XAException {
        crashIfPrepared();
        return XA_OK;
    }

    @Override
    public void commit(Xid xid, boolean onePhase) throws XAException {
        crashIfPrepared();
    }

    @Override
    public void start(Xid xid, int flags) {}

    @Override
    public void end(Xid xid, int flags) {}

    @Override
    public void rollback(Xid xid) {}

    @Override
    public void forget(Xid xid) {}

    @Override
    public Xid[] recover(int flags) {
        return new Xid[0];
    }

    @Override
    public boolean isSameRM(XAResource other) {
        return other == this;
    }

    @Override
    public int getTransactionTimeout() {
        return 0;
    }

    @Override
    public boolean setTransactionTimeout(int seconds) {
        return false;
    }

    private void crashIfPrepared() throws XAException {
        if (!crashed && victim.createXASession().xaResource().recover(TMSTARTRSCAN).length > 0) {
            crashed = true;
            victim.close();
        }
    }
}
