package dev.parley.engine.error;

import dev.parley.BrokerException;
import org.jspecify.annotations.Nullable;

/** Checks the arguments that applications pass to statements. */
public final class ArgumentChecks {

    private ArgumentChecks() {}

    public static BrokerException invalid(String message) {
        return new BrokerException(BrokerException.INVALID_ARGUMENT, message);
    }

    /** Refuses null, as applications need not use a nullness checker. */
    public static <T> T given(@Nullable T value, String what) {
        return given(value, BrokerException.INVALID_ARGUMENT, what);
    }

    public static <T> T given(@Nullable T value, int errorNumber, String what) {
        if (value == null) {
            throw new BrokerException(errorNumber, "The " + what + " is null. Give one.");
        }
        return value;
    }
}
