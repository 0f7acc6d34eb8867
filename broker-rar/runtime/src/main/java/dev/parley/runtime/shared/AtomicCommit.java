package dev.parley.runtime.shared;

import dev.parley.BrokerException;
import jakarta.transaction.Synchronization;
import jakarta.transaction.Transaction;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses a transaction in which the shared datasource and another resource would not commit as one. Thread-safe.
 *
 * <p>Narayana lets one resource that cannot prepare commit beside XA ones, and a crash at the wrong moment then splits
 * them. JTA has no way to ask what is enlisted, so Narayana is asked by reflection.
 */
final class AtomicCommit {

    private static final Logger LOG = LoggerFactory.getLogger(AtomicCommit.class);
    private static final Set<String> ONE_PHASE =
            Set.of("org.jboss.tm.LastResource", "com.arjuna.ats.jta.resources.LastResourceCommitOptimisation");

    private static final ClassValue<Optional<Method>> UNWRAP = methodNamed("getProviderInterface", Class.class);
    private static final ClassValue<Optional<Method>> RESOURCES = methodNamed("getResources");

    private final String datasource;
    private final Runnable beforeTwoPhases;
    private final AtomicBoolean warned = new AtomicBoolean();

    AtomicCommit(String datasource, Runnable beforeTwoPhases) {
        this.datasource = datasource;
        this.beforeTwoPhases = beforeTwoPhases;
    }

    Synchronization checking(Transaction transaction) {
        return new Synchronization() {
            @Override
            public void beforeCompletion() {
                check(resourcesOf(transaction));
            }

            @Override
            public void afterCompletion(int status) {
                // The check is all there is.
            }
        };
    }

    private void check(Collection<?> resources) {
        if (resources.size() < 2) {
            return;
        }
        if (resources.stream().anyMatch(resource -> isOnePhase(resource.getClass()))) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The transaction uses Parley's datasource " + datasource
                            + " and another resource, and not all of them are XA, so"
                            + " a crash could commit one without the other. It is rolled back. Use that one datasource, or make"
                            + " every one an XA datasource.");
        }
        beforeTwoPhases.run();
    }

    private Collection<?> resourcesOf(Transaction transaction) {
        try {
            // WildFly wraps Narayana's transaction in one of its own.
            Method unwrap = UNWRAP.get(transaction.getClass()).orElse(null);
            Object narayana = unwrap == null ? transaction : unwrap.invoke(transaction, Transaction.class);
            Method resources =
                    narayana == null ? null : RESOURCES.get(narayana.getClass()).orElse(null);
            if (resources != null && resources.invoke(narayana) instanceof Map<?, ?> enlisted) {
                return enlisted.keySet();
            }
        } catch (ReflectiveOperationException e) {
            LOG.debug("The transaction's resources cannot be listed.", e);
        }
        if (warned.compareAndSet(false, true)) {
            LOG.warn(
                    "Parley cannot see which resources this transaction manager enlists. If a transaction uses {} and"
                            + " another resource, it is atomic only if all of them are XA.",
                    datasource);
        }
        return List.of();
    }

    private static boolean isOnePhase(@Nullable Class<?> type) {
        return type != null
                && (ONE_PHASE.contains(type.getName())
                        || isOnePhase(type.getSuperclass())
                        || Stream.of(type.getInterfaces()).anyMatch(AtomicCommit::isOnePhase));
    }

    // Only JDK objects are kept on the server's classes, so that they do not hold on to an undeployed adapter.
    private static ClassValue<Optional<Method>> methodNamed(String name, Class<?>... parameters) {
        return new ClassValue<>() {
            @Override
            protected Optional<Method> computeValue(Class<?> type) {
                try {
                    return Optional.of(type.getMethod(name, parameters));
                } catch (NoSuchMethodException e) {
                    return Optional.empty();
                }
            }
        };
    }
}
