package dev.parley.runtime.shared;

import dev.parley.BrokerException;
import dev.parley.runtime.xa.BrokerXAResource;
import jakarta.transaction.Synchronization;
import jakarta.transaction.Transaction;
import java.util.Collection;
import java.util.List;

/**
 * Refuses a transaction in which the shared datasource and another resource would not commit together. Thread-safe.
 *
 * <p>Narayana lets one resource that cannot prepare commit beside XA resources. A crash between their commits would
 * then keep the one and lose the others.
 */
final class AtomicCommit {

    private final String datasource;
    private final EnlistedResources enlisted;
    private final Runnable beforeTwoPhases;

    AtomicCommit(String datasource, EnlistedResources enlisted, Runnable beforeTwoPhases) {
        this.enlisted = enlisted;
        this.datasource = datasource;
        this.beforeTwoPhases = beforeTwoPhases;
    }

    Synchronization checking(Transaction transaction) {
        return new Synchronization() {
            @Override
            public void beforeCompletion() {
                check(enlisted.of(transaction));
            }

            @Override
            public void afterCompletion(int status) {
                // There is nothing to do after the commit.
            }
        };
    }

    private void check(Collection<?> all) {
        // An application may enlist its JMS session by hand, though the session's work is in the datasource.
        List<?> resources = all.stream()
                .filter(resource -> !(resource instanceof BrokerXAResource own && own.isAlwaysEmpty()))
                .toList();
        if (resources.size() < 2) {
            return;
        }
        if (resources.stream().anyMatch(enlisted::isOnePhase)) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The transaction uses Parley's datasource " + datasource
                            + " and another resource, and not all of them are XA, so"
                            + " a crash could commit one without the other. It is rolled back. Use that one datasource, or make"
                            + " every one an XA datasource.");
        }
        beforeTwoPhases.run();
    }
}
