package dev.parley.engine.view;

import dev.parley.admin.MessageInfo;
import dev.parley.engine.model.MessageBox;
import java.util.List;
import java.util.UUID;

/** Reads the messages of one side of a dialog by their sequence numbers, however many there are. Thread-safe. */
public final class DialogMessages {

    private final DialogPages pages;

    public DialogMessages(Views views) {
        pages = new DialogPages(views.reads(), views.catalogs(), views.clock());
    }

    public static MessageBox boxOf(MessageInfo.Status status) {
        return switch (status) {
            case READY, PARKED -> MessageBox.QUEUE;
            case DELAYED -> MessageBox.DELAYED;
            case RETAINED_RECEIVED -> MessageBox.RECEIVED;
            case RETAINED_SENT -> MessageBox.SENT;
            case IN_TRANSMISSION -> MessageBox.TRANSMISSION;
        };
    }

    /** The messages from this number on, with their bodies. Large bodies can make them fewer than {@code most}. */
    public List<MessageInfo> from(UUID handle, MessageBox box, long sequence, int most) {
        return pages.behind(handle, box, sequence - 1, most, true);
    }

    /** The first messages, without their bodies. Timers and Errors come before all others. */
    public List<MessageInfo> first(UUID handle, MessageBox box, int most) {
        return pages.behind(handle, box, Long.MIN_VALUE, most, false);
    }

    /** The messages with the highest {@code most} numbers, without their bodies. */
    public List<MessageInfo> last(UUID handle, MessageBox box, int most) {
        // The stores read only forwards, so the end is found by doubling a step and then halving it.
        long last = -1;
        long step = most;
        boolean growing = true;
        while (step > 0) {
            List<MessageInfo> further = pages.behind(handle, box, last + step - 1, 1, false);
            growing &= !further.isEmpty();
            last = further.isEmpty() ? last : further.get(0).sequenceNumber();
            step = growing ? step * 2 : further.isEmpty() ? step / 2 : step;
        }
        return pages.behind(handle, box, Math.max(-1, last - most), most, false);
    }
}
