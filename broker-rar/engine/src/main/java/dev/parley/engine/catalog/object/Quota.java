package dev.parley.engine.catalog.object;

import dev.parley.BrokerException;
import dev.parley.engine.model.Volume;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The most that may wait in a queue, or in the transmission queue. Null stands for UNLIMITED. */
public record Quota(@Nullable Integer maxMessages, @Nullable Long maxBytes) {

    public static final Quota NONE = new Quota(null, null);

    /** What a quota can limit. The names are those of the options. */
    public enum Option {
        MAX_MESSAGES,
        MAX_BYTES
    }

    /** An option that is not UNLIMITED. Its text is as in a statement. */
    public record Limit(Option option, long most) {

        /** The part of a volume that this limits. */
        public long of(Volume volume) {
            return option == Option.MAX_MESSAGES ? volume.messages() : volume.bytes();
        }

        /** Adding nothing exceeds no limit, however much is there already. */
        public boolean isExceededBy(Volume present, Volume more) {
            return of(more) > 0 && of(present) + of(more) > most;
        }

        /** The option that removes this limit. */
        public String lifted() {
            return option + " = UNLIMITED";
        }

        @Override
        public String toString() {
            return option + " = " + most;
        }
    }

    public Quota {
        requirePositive(Option.MAX_MESSAGES, maxMessages);
        requirePositive(Option.MAX_BYTES, maxBytes);
    }

    public boolean isUnlimited() {
        return maxMessages == null && maxBytes == null;
    }

    public List<Limit> limits() {
        List<Limit> limits = new ArrayList<>(2);
        if (maxMessages != null) {
            limits.add(new Limit(Option.MAX_MESSAGES, maxMessages));
        }
        if (maxBytes != null) {
            limits.add(new Limit(Option.MAX_BYTES, maxBytes));
        }
        return limits;
    }

    private static void requirePositive(Option option, @Nullable Number most) {
        if (most != null && most.longValue() < 1) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT, option + " is " + most + ". Give 1 or more, or UNLIMITED.");
        }
    }
}
