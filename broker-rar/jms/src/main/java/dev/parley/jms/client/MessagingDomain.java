package dev.parley.jms.client;

import jakarta.jms.IllegalStateException;
import java.util.Locale;

/** Which kinds of destination a connection or session was made for. */
public enum MessagingDomain {
    BOTH,
    QUEUES,
    TOPICS;

    void require(MessagingDomain needed) throws IllegalStateException {
        if (this != BOTH && this != needed) {
            throw new IllegalStateException(
                    "This was made for %s only. For both kinds, use createConnection and createSession."
                            .formatted(name().toLowerCase(Locale.ROOT)));
        }
    }
}
