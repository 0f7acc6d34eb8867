package dev.parley.adapter;

import jakarta.resource.ResourceException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Refuses a listener without harm to the server.
 *
 * <p>WildFly boots suspended, and activates listeners as it resumes. Their deployments have succeeded by then, and an
 * exception would abort the boot, for every application.
 */
final class ListenerRefusals {

    private static final Logger LOG = LoggerFactory.getLogger(ListenerRefusals.class);

    private ListenerRefusals() {}

    /** Throws the refusal if that can fail the listener's deployment, and logs it otherwise. */
    static void raise(ResourceException refusal) throws ResourceException {
        if (canFailDeployment()) {
            throw refusal;
        }
        LOG.error("{} The bean gets no messages until it is deployed again.", refusal.getMessage(), refusal);
    }

    /** Nothing but the caller tells the two cases apart. */
    static boolean canFailDeployment() {
        return StackWalker.getInstance()
                .walk(frames ->
                        frames.noneMatch(frame -> frame.getClassName().startsWith("org.jboss.as.server.suspend.")));
    }
}
