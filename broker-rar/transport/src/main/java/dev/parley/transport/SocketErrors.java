package dev.parley.transport;

import dev.parley.engine.link.PeerFailure;
import io.netty.handler.codec.DecoderException;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns a socket's exceptions into failures that an operator can act on. */
final class SocketErrors {

    static final PeerFailure HUNG_UP =
            PeerFailure.other("The other end closed it without a reason. Check that broker's log.");

    private static final Logger LOG = LoggerFactory.getLogger(SocketErrors.class);

    /** The neighbour has broken the protocol. The message is in whole sentences. */
    static final class Violation extends DecoderException {
        Violation(String message) {
            super(message);
        }
    }

    private SocketErrors() {}

    static PeerFailure explain(Throwable fault) {
        if (fault instanceof Violation) {
            return PeerFailure.other(String.valueOf(fault.getMessage()));
        }
        Throwable cause = fault instanceof DecoderException && fault.getCause() != null ? fault.getCause() : fault;
        if (cause instanceof ClosedChannelException) {
            return HUNG_UP;
        }
        if (cause instanceof SSLException) {
            return new PeerFailure(
                    PeerFailure.Cause.CERTIFICATE,
                    "TLS failed: " + words(cause)
                            + ". Check that each endpoint's certificate goes with its key, and that nothing alters the traffic.");
        }
        if (cause instanceof IOException) {
            return PeerFailure.other(
                    "The network says: " + words(cause)
                            + ". Check that the other broker runs, that its endpoint is started, and that no firewall is in the way.");
        }
        LOG.error("A connection is closed because of an unexpected error.", fault);
        return PeerFailure.other("There was an unexpected error, which the log shows: " + words(cause) + ".");
    }

    /** The innermost message, which is the one without addresses and class names. */
    static String words(Throwable fault) {
        Throwable cause = fault.getCause();
        if (cause != null) {
            return words(cause);
        }
        // Netty quotes in full, after "record:", what is not a TLS record.
        return fault.getMessage() == null
                ? fault.getClass().getSimpleName()
                : fault.getMessage().replaceFirst("(?s)(?<=record): .*", "");
    }
}
