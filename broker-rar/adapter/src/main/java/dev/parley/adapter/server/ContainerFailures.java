package dev.parley.adapter.server;

import dev.parley.adapter.wildfly.UnavailableBeans;
import java.util.List;
import java.util.Set;

/**
 * Interprets what an EJB container throws. Exceptions are matched by class name, since an adapter may not see their
 * classes.
 */
public final class ContainerFailures {

    private static final Set<String> WRAPPERS = Set.of(
            "jakarta.ejb.EJBException",
            "jakarta.ejb.EJBTransactionRolledbackException",
            "jakarta.ejb.TransactionRolledbackLocalException",
            "com.ibm.ejs.container.UnknownLocalException");

    /** How the messages start that WildFly, Open Liberty and Payara give their wrappers. */
    private static final List<String> SERVERS_MESSAGES =
            List.of("WFLY", "; nested exception is: ", "nested exception is: ", "message-driven bean method ");

    private ContainerFailures() {}

    /** The unchecked exception that the listener threw, without the container's wrappers. */
    public static Throwable unwrap(RuntimeException thrown) {
        Throwable failure = thrown;
        Throwable cause = failure.getCause();
        while ((cause instanceof RuntimeException || cause instanceof Error) && addsNothing(failure, cause)) {
            failure = cause;
            cause = failure.getCause();
        }
        return failure;
    }

    /**
     * Whether the server is suspended, or is stopping a bean that the delivery needs. Only WildFly says so by an exception.
     * Open Liberty and Payara deactivate a listener before they stop its beans.
     */
    public static boolean meansUnavailable(Throwable failure) {
        return UnavailableBeans.EXCEPTIONS.contains(failure.getClass().getName());
    }

    // An EJBException with a message that the application wrote is no wrapper: the listener threw it.
    private static boolean addsNothing(Throwable wrapper, Throwable cause) {
        String message = wrapper.getMessage();
        return WRAPPERS.contains(wrapper.getClass().getName())
                && (message == null
                        || SERVERS_MESSAGES.stream().anyMatch(message.strip()::startsWith)
                        || message.equals(cause.getMessage())
                        || message.equals(cause.toString()));
    }
}
