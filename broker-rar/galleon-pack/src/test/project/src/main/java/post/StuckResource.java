package post;

import java.util.concurrent.Semaphore;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;

/** Never returns from its commit, so that the server can be killed between the two phases. */
final class StuckResource implements XAResource {
    @Override
    public void commit(Xid xid, boolean onePhase) {
        System.out.println("The commit is stuck.");
        new Semaphore(0).acquireUninterruptibly();
    }

    @Override
    public int prepare(Xid xid) {
        return XA_OK;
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
}
