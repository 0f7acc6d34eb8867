package dev.parley.amqp.limit;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Limits how many consumers have a transaction open, and gives them their turns in order. Nobody blocks here: a worker
 * that waited for a connection could not hear the outcomes that free one. Thread-safe.
 */
public final class ReceiverSlots {
    private final Set<Slot> line = new LinkedHashSet<>();
    private int free;
    private volatile int waiting;

    public ReceiverSlots(int slots) {
        free = slots;
    }

    /** How many consumers are in line. It takes no lock. */
    public int waiting() {
        return waiting;
    }

    /** One consumer's claim. */
    public final class Slot {
        private final Runnable wake;
        private boolean held;

        /** {@code wake} is run when its turn has come. It must not block. */
        public Slot(Runnable wake) {
            this.wake = wake;
        }

        /** Returns whether it is held now. If not, it keeps its place in line until {@link #leave}. */
        public boolean take() {
            synchronized (ReceiverSlots.this) {
                if (!held) {
                    line.add(this);
                    held = line.stream().limit(free).anyMatch(slot -> slot == this);
                    if (held) {
                        line.remove(this);
                        free--;
                    }
                    waiting = line.size();
                }
                return held;
            }
        }

        /** Gives up the slot, or the place in line. */
        public void leave() {
            List<Slot> next;
            synchronized (ReceiverSlots.this) {
                if (!held && !line.remove(this)) {
                    return;
                }
                free += held ? 1 : 0;
                held = false;
                waiting = line.size();
                next = line.stream().limit(free).toList();
            }
            next.forEach(slot -> slot.wake.run());
        }
    }
}
