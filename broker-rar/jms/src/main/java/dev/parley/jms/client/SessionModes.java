package dev.parley.jms.client;

import dev.parley.jms.support.JmsErrors;
import jakarta.jms.JMSException;
import jakarta.jms.Session;
import java.util.Map;

/** Checks the mode that an application asks of a session or a context. */
public final class SessionModes {

    private static final Map<Integer, String> OF_ARTEMIS =
            Map.of(100, "PRE_ACKNOWLEDGE", 101, "INDIVIDUAL_ACKNOWLEDGE");

    private SessionModes() {}

    /** Inside a container's JTA transaction any number is accepted, since the transaction overrides the mode. */
    public static int checked(int mode, ConnectionConfig config) throws JMSException {
        if (mode >= Session.SESSION_TRANSACTED && mode <= Session.DUPS_OK_ACKNOWLEDGE) {
            return mode;
        }
        if (config.managed()
                && JmsErrors.checked(() -> config.connections().get().get().transaction() != null)) {
            return Session.AUTO_ACKNOWLEDGE;
        }
        String lacked = OF_ARTEMIS.containsKey(mode)
                ? ", Artemis's " + OF_ARTEMIS.get(mode) + ", which Parley does not support"
                : "";
        throw new JMSException("The session mode is " + mode + lacked
                + ". Give SESSION_TRANSACTED, AUTO_ACKNOWLEDGE, CLIENT_ACKNOWLEDGE or DUPS_OK_ACKNOWLEDGE.");
    }

    /** Many applications pass (false, 0), and mean AUTO_ACKNOWLEDGE. */
    static int of(boolean transacted, int mode) {
        if (transacted) {
            return Session.SESSION_TRANSACTED;
        }
        return mode == Session.SESSION_TRANSACTED ? Session.AUTO_ACKNOWLEDGE : mode;
    }
}
