package dev.parley.amqp.client;

import dev.parley.BrokerException;
import dev.parley.jms.support.JmsErrors;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.ResourceAllocationException;
import java.util.Map;
import org.apache.qpid.proton.amqp.Symbol;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transport.AmqpError;
import org.apache.qpid.proton.amqp.transport.ErrorCondition;

/** Turns Parley's refusals into AMQP's error conditions, which carry the same message and error number. */
public final class Conditions {
    private static final Symbol ERROR_NUMBER = Symbol.valueOf("error-number");
    private static final Symbol INVALID_FIELD = Symbol.valueOf("invalid-field");

    /** A description can quote the client's own text, and must fit into one frame. */
    private static final int LONGEST_DESCRIPTION = 2_000;

    private Conditions() {}

    public static ErrorCondition of(Symbol condition, String description) {
        return new ErrorCondition(
                condition,
                description.length() > LONGEST_DESCRIPTION
                        ? description.substring(0, description.offsetByCodePoints(0, LONGEST_DESCRIPTION / 2)) + "..."
                        : description);
    }

    /** For a {@link JMSException} or a {@link BrokerException}. */
    public static ErrorCondition of(Exception refusal) {
        Exception translated = refusal instanceof BrokerException own ? JmsErrors.translate(own) : refusal;
        ErrorCondition condition = of(symbolOf(translated), String.valueOf(translated.getMessage()));
        if (translated instanceof InvalidClientIDException) {
            condition.setInfo(Map.of(INVALID_FIELD, Symbol.valueOf("container-id")));
        } else if (translated.getCause() instanceof BrokerException cause) {
            condition.setInfo(Map.of(ERROR_NUMBER, cause.errorNumber()));
        }
        return condition;
    }

    public static Rejected rejected(ErrorCondition why) {
        Rejected rejected = new Rejected();
        rejected.setError(why);
        return rejected;
    }

    private static Symbol symbolOf(Exception refusal) {
        if (refusal instanceof InvalidDestinationException) {
            return AmqpError.NOT_FOUND;
        } else if (refusal instanceof JMSSecurityException) {
            return AmqpError.UNAUTHORIZED_ACCESS;
        } else if (refusal instanceof ResourceAllocationException) {
            return AmqpError.RESOURCE_LIMIT_EXCEEDED;
        } else if (refusal instanceof InvalidSelectorException
                || refusal instanceof InvalidClientIDException
                || refusal instanceof MessageFormatException) {
            return AmqpError.INVALID_FIELD;
        } else if (refusal instanceof IllegalStateException) {
            return AmqpError.ILLEGAL_STATE;
        }
        return refusal.getCause() instanceof BrokerException cause
                        && cause.errorNumber() == BrokerException.STORE_FAILED
                ? AmqpError.INTERNAL_ERROR
                : AmqpError.PRECONDITION_FAILED;
    }
}
