package dev.parley.jms.support;

import dev.parley.BrokerException;
import dev.parley.engine.error.ErrorNumber;
import jakarta.jms.IllegalStateException;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.InvalidClientIDException;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.InvalidSelectorRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.JMSSecurityException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageFormatRuntimeException;
import jakarta.jms.MessageNotWriteableException;
import jakarta.jms.MessageNotWriteableRuntimeException;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.ResourceAllocationRuntimeException;
import jakarta.jms.TransactionInProgressException;
import jakarta.jms.TransactionInProgressRuntimeException;
import jakarta.jms.TransactionRolledBackException;
import jakarta.jms.TransactionRolledBackRuntimeException;
import org.jspecify.annotations.Nullable;

/** Converts the broker's exceptions to checked JMS exceptions, and those to their unchecked counterparts. */
public final class JmsErrors {

    /** Work that gives a result. */
    public interface Call<T extends @Nullable Object> {
        T call() throws JMSException;
    }

    /** Work that gives none. */
    public interface Action {
        void run() throws JMSException;
    }

    private JmsErrors() {}

    public static <T extends @Nullable Object> T checked(Call<T> work) throws JMSException {
        try {
            return work.call();
        } catch (BrokerException e) {
            throw translate(e);
        }
    }

    public static <T extends @Nullable Object> T unchecked(Call<T> work) {
        try {
            return work.call();
        } catch (JMSException e) {
            throw toUnchecked(e);
        }
    }

    public static void runUnchecked(Action work) {
        try {
            work.run();
        } catch (JMSException e) {
            throw toUnchecked(e);
        }
    }

    public static JMSException translate(BrokerException e) {
        String text = e.getMessage();
        String code = String.valueOf(e.errorNumber());
        return causedBy(
                e,
                switch (e.errorNumber()) {
                    case ErrorNumber.CONTRACT_NOT_ACCEPTED,
                            ErrorNumber.BAD_SERVICE_NAME,
                            ErrorNumber.NO_SUCH_SERVICE,
                            ErrorNumber.NO_SUCH_CONTRACT,
                            BrokerException.NO_SUCH_DIALOG,
                            BrokerException.CANNOT_SEND -> new InvalidDestinationException(text, code);
                    case BrokerException.PERMISSION_DENIED, BrokerException.LOGIN_FAILED ->
                        new JMSSecurityException(text, code);
                    case BrokerException.INVALID_ARGUMENT -> new MessageFormatException(text, code);
                    case BrokerException.DEADLOCK, BrokerException.LOCK_TIMEOUT ->
                        new TransactionRolledBackException(text, code);
                    case BrokerException.CLOSED, BrokerException.TRANSACTION_STATE ->
                        new IllegalStateException(text, code);
                    case BrokerException.QUEUE_FULL -> new ResourceAllocationException(text, code);
                    default -> new JMSException(text, code);
                });
    }

    public static <E extends JMSException> E causedBy(Exception cause, E exception) {
        exception.setLinkedException(cause);
        exception.initCause(cause);
        return exception;
    }

    /** The error for an application server facility, which the specification makes optional. */
    public static JMSException optional(String facility) {
        return new JMSException(
                facility
                        + " is an optional facility for application servers, which Parley leaves out. Use a consumer with a MessageListener, or a message-driven bean.");
    }

    public static JMSRuntimeException toUnchecked(JMSException e) {
        return uncheckedConstructor(e).make(e.getMessage(), e.getErrorCode(), e);
    }

    private interface UncheckedConstructor {
        JMSRuntimeException make(@Nullable String text, @Nullable String code, Throwable cause);
    }

    private static UncheckedConstructor uncheckedConstructor(JMSException e) {
        if (e instanceof IllegalStateException) {
            return IllegalStateRuntimeException::new;
        } else if (e instanceof InvalidClientIDException) {
            return InvalidClientIDRuntimeException::new;
        } else if (e instanceof InvalidDestinationException) {
            return InvalidDestinationRuntimeException::new;
        } else if (e instanceof InvalidSelectorException) {
            return InvalidSelectorRuntimeException::new;
        } else if (e instanceof JMSSecurityException) {
            return JMSSecurityRuntimeException::new;
        } else if (e instanceof MessageFormatException) {
            return MessageFormatRuntimeException::new;
        } else if (e instanceof MessageNotWriteableException) {
            return MessageNotWriteableRuntimeException::new;
        } else if (e instanceof ResourceAllocationException) {
            return ResourceAllocationRuntimeException::new;
        } else if (e instanceof TransactionInProgressException) {
            return TransactionInProgressRuntimeException::new;
        } else if (e instanceof TransactionRolledBackException) {
            return TransactionRolledBackRuntimeException::new;
        }
        return JMSRuntimeException::new;
    }
}
