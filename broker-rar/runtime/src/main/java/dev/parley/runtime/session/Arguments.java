package dev.parley.runtime.session;

import dev.parley.BrokerException;
import dev.parley.OutgoingMessage;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Refuses missing arguments with Service Broker's numbers. Callers need not use a nullness checker. */
public final class Arguments {

    private Arguments() {}

    static UUID handle(@Nullable UUID handle) {
        return given(handle, 8418, "conversation handle");
    }

    static UUID group(@Nullable UUID group) {
        return given(group, 8420, "conversation group id");
    }

    static OutgoingMessage message(@Nullable OutgoingMessage message) {
        return given(message, 8433, "message");
    }

    static Duration waitTime(@Nullable Duration wait) {
        Duration time = given(wait, BrokerException.INVALID_ARGUMENT, "time to wait");
        if (time.isNegative()) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT, "A wait of " + time + " is negative. Give zero or more.");
        }
        return time;
    }

    public static <T> T given(@Nullable T value, int errorNumber, String what) {
        if (value == null) {
            throw new BrokerException(errorNumber, "The " + what + " is null. Give one.");
        }
        return value;
    }
}
