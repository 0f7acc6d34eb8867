package dev.parley.runtime.shared;

import jakarta.transaction.Transaction;
import java.util.Collection;

/** Shows which resources a JTA transaction has enlisted. JTA has no call for that, so the server's host provides it. */
public interface EnlistedResources {

    /** The transaction's XA resources. Throws a {@link BrokerException} if the transaction manager does not show them. */
    Collection<?> of(Transaction transaction);

    /** Whether the resource only poses as an XA resource, and cannot prepare. */
    boolean isOnePhase(Object resource);
}
