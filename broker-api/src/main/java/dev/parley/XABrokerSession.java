package dev.parley;

import javax.transaction.xa.XAResource;

/** A session for plain Java programs that run their own transaction manager. */
public interface XABrokerSession extends BrokerSession {

    /** The resource to enlist in each transaction. It can also recover every prepared branch of the broker. */
    XAResource xaResource();
}
