package dev.parley.runtime.xa;

import dev.parley.BrokerException;
import dev.parley.engine.store.BranchId;
import javax.transaction.xa.XAException;

/** Makes XA exceptions. Their constructor that takes a message would leave the error code at zero. */
final class XAErrors {

    private XAErrors() {}

    static XAException of(int code, String message) {
        XAException exception = new XAException(message);
        exception.errorCode = code;
        return exception;
    }

    static XAException of(int code, RuntimeException cause) {
        XAException exception = of(code, String.valueOf(cause.getMessage()));
        exception.initCause(cause);
        return exception;
    }

    /** For a commit or prepare that has rolled the transaction back. */
    static XAException rolledBack(RuntimeException cause, boolean timedOut) {
        boolean deadlock =
                cause.getCause() instanceof BrokerException reason && reason.errorNumber() == BrokerException.DEADLOCK;
        int code = deadlock ? XAException.XA_RBDEADLOCK : XAException.XA_RBROLLBACK;
        return of(timedOut ? XAException.XA_RBTIMEOUT : code, cause);
    }

    static XAException unknown(BranchId id) {
        return of(XAException.XAER_NOTA, "Parley has no branch " + id + ".");
    }

    static XAException outOfOrder(BranchId id, String problem) {
        return of(XAException.XAER_PROTO, "Branch " + id + " " + problem + ".");
    }

    static XAException forced(BranchId id, boolean committed) {
        return of(
                committed ? XAException.XA_HEURCOM : XAException.XA_HEURRB,
                "An operator has forced branch " + id + " to " + (committed ? "commit." : "roll back."));
    }
}
