package dev.parley.runtime.session;

import dev.parley.BrokerException;
import dev.parley.OutgoingMessage;
import dev.parley.engine.dialog.BrokerErrors;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Refuses missing arguments with Service Broker's numbers. Callers need not use a nullness checker. */
final class Arguments {

    private Arguments() {}

    static UUID handle(@Nullable UUID handle) {
        return BrokerErrors.given(handle, 8418, "conversation handle");
    }

    static UUID group(@Nullable UUID group) {
        return BrokerErrors.given(group, 8420, "conversation group id");
    }

    static OutgoingMessage message(@Nullable OutgoingMessage message) {
        return BrokerErrors.given(message, 8433, "message");
    }

    static Duration waitTime(@Nullable Duration wait) {
        Duration time = BrokerErrors.given(wait, "time to wait");
        if (time.isNegative()) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT, "A wait of " + time + " is negative. Give zero or more.");
        }
        return time;
    }
}
