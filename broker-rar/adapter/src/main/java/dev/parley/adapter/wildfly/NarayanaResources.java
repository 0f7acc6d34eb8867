package dev.parley.adapter.wildfly;

import dev.parley.BrokerException;
import dev.parley.runtime.shared.EnlistedResources;
import jakarta.transaction.Transaction;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks Narayana which resources a transaction has enlisted. Thread-safe. */
final class NarayanaResources implements EnlistedResources {

    /** The interfaces by which Narayana knows a resource that cannot prepare. */
    private static final Set<String> ONE_PHASE =
            Set.of("org.jboss.tm.LastResource", "com.arjuna.ats.jta.resources.LastResourceCommitOptimisation");

    /** How WildFly enlists a datasource that is not XA. */
    private static final String PLAIN_DATASOURCE = "org.jboss.jca.core.tx.jbossts.LocalXAResourceImpl";

    private final Method unwrap;
    private final Method resources;

    NarayanaResources() throws ReflectiveOperationException {
        // WildFly wraps Narayana's transaction in one of its own.
        unwrap = ServerModules.load(
                        "org.wildfly.transaction.client", "org.wildfly.transaction.client.AbstractTransaction")
                .getMethod("getProviderInterface", Class.class);
        resources = ServerModules.narayana("jta.transaction.Transaction").getMethod("getResources");
        if (!isMarked(Class.forName(PLAIN_DATASOURCE))) {
            throw new ClassNotFoundException("any of " + ONE_PHASE + " among the interfaces of " + PLAIN_DATASOURCE);
        }
    }

    @Override
    public Collection<?> of(Transaction transaction) {
        try {
            Object narayana = unwrap.invoke(transaction, Transaction.class);
            if (narayana != null && resources.invoke(narayana) instanceof Map<?, ?> enlisted) {
                return enlisted.keySet();
            }
            throw hidden(null);
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw hidden(e);
        }
    }

    @Override
    public boolean isOnePhase(Object resource) {
        return isMarked(resource.getClass());
    }

    private static boolean isMarked(@Nullable Class<?> type) {
        return type != null
                && (ONE_PHASE.contains(type.getName())
                        || isMarked(type.getSuperclass())
                        || Stream.of(type.getInterfaces()).anyMatch(NarayanaResources::isMarked));
    }

    static BrokerException hidden(@Nullable Exception cause) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "Parley cannot see which resources the transaction has enlisted, so it cannot tell whether they would commit"
                        + " together. Use the setting 'store' instead of 'datasource' on this server.",
                cause);
    }
}
