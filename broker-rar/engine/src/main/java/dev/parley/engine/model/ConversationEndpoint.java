package dev.parley.engine.model;

import dev.parley.DialogState;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One side of a dialog. Once it is stored, only the holder of its group's lock writes it. So {@code state} does not
 * reflect an EndDialog or Error from the far side that is still in the queue. Times are milliseconds since the epoch.
 */
public record ConversationEndpoint(Terms terms, UUID group, DialogState state, Counters counters, Schedule schedule) {

    /** For a time that never comes, and for a schedule key that is not set. */
    public static final long NEVER = Long.MAX_VALUE;

    /** The most characters in the name of a far service. */
    public static final int MAX_FAR_SERVICE = 256;

    /**
     * What never changes.
     *
     * @param farHandle chosen when the dialog begins, before the far endpoint exists
     * @param farBroker the broker instance that the dialog was begun with
     * @param priority from 1 to 10, the highest first
     * @param encryption whether the dialog must be secured if it leaves this broker
     */
    public record Terms(
            UUID handle,
            UUID farHandle,
            UUID conversation,
            boolean initiator,
            int service,
            String farService,
            @Nullable String farBroker,
            int contract,
            int priority,
            long expiresAt,
            boolean encryption) {}

    /**
     * Sequence numbers. The messages from {@code nextDelivery} to before {@code nextSend} are in the transmission
     * queue.
     */
    public record Counters(long nextSend, long nextDelivery, long nextReceive) {

        public static final Counters ZERO = new Counters(0, 0, 0);
    }

    /**
     * When the dialog next needs the sweeper.
     *
     * @param dueAt the key of {@code SweepTask.DEADLINE}
     * @param blockedAt the key of {@code SweepTask.TRANSMISSION}
     * @param reviewedFor the key of {@code SweepTask.REVIEW}
     */
    public record Schedule(long timerAt, long dueAt, long blockedAt, long reviewedFor) {}

    /** A side as it is when its dialog begins. */
    public static ConversationEndpoint initial(Terms terms, UUID group, long reviewedFor) {
        DialogState state = terms.initiator() ? DialogState.STARTED_OUTBOUND : DialogState.CONVERSING;
        return new ConversationEndpoint(
                terms, group, state, Counters.ZERO, new Schedule(NEVER, terms.expiresAt(), NEVER, reviewedFor));
    }

    public UUID handle() {
        return terms.handle();
    }

    /**
     * Whether the state and the schedule are the same as in {@code before}, so that an update need write only the
     * counters.
     */
    public boolean onlyAdvances(ConversationEndpoint before) {
        return state == before.state && schedule.equals(before.schedule);
    }
}
