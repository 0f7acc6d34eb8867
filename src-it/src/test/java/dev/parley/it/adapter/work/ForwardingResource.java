package dev.parley.it.adapter.work;

import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import javax.transaction.xa.Xid;
import org.jboss.tm.XAResourceWrapper;

/** Passes calls on to the database. A dynamic proxy is serializable, so Narayana would try to write it to its log. */
public abstract class ForwardingResource implements XAResourceWrapper {
    final XAResource database;

    ForwardingResource(XAResource database) {
        this.database = database;
    }

    @Override
    public XAResource getResource() {
        return database;
    }

    @Override
    public String getProductName() {
        return "PostgreSQL";
    }

    @Override
    public String getProductVersion() {
        return "any";
    }

    @Override
    public void start(Xid xid, int flags) throws XAException {
        database.start(xid, flags);
    }

    @Override
    public void end(Xid xid, int flags) throws XAException {
        database.end(xid, flags);
    }

    @Override
    public void rollback(Xid xid) throws XAException {
        database.rollback(xid);
    }

    @Override
    public void forget(Xid xid) throws XAException {
        database.forget(xid);
    }

    @Override
    public Xid[] recover(int flags) throws XAException {
        return database.recover(flags);
    }

    @Override
    public boolean isSameRM(XAResource other) throws XAException {
        return database.isSameRM(other);
    }

    @Override
    public int getTransactionTimeout() throws XAException {
        return database.getTransactionTimeout();
    }

    @Override
    public boolean setTransactionTimeout(int seconds) throws XAException {
        return database.setTransactionTimeout(seconds);
    }
}
