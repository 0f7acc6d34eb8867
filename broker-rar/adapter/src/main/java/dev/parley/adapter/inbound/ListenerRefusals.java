package dev.parley.adapter.inbound;

import dev.parley.BrokerException;
import dev.parley.adapter.wildfly.ServerResume;
import jakarta.resource.NotSupportedException;
import jakarta.resource.ResourceException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports a listener that Parley cannot serve, without stopping the server.
 *
 * <p>WildFly boots suspended, and activates listeners when it resumes. Their deployments have succeeded by then, and an
 * exception would abort the boot for every application.
 */
public final class ListenerRefusals {

    private static final Logger LOG = LoggerFactory.getLogger(ListenerRefusals.class);

    private ListenerRefusals() {}

    /** Throws the refusal if that can fail the listener's deployment, and logs it otherwise. */
    public static void raise(Class<?> bean, BrokerException refusal) throws ResourceException {
        if (canFailDeployment()) {
            throw new NotSupportedException(describe(bean, refusal), refusal);
        }
        log(bean, refusal);
    }

    static void log(Class<?> bean, BrokerException refusal) {
        LOG.error("{} The bean gets no messages until it is deployed again.", describe(bean, refusal), refusal);
    }

    static String describe(Class<?> bean, BrokerException refusal) {
        return "Parley cannot serve " + bean.getName() + ". " + refusal.getMessage();
    }

    static boolean canFailDeployment() {
        return !ServerResume.isOnThisThread();
    }
}
