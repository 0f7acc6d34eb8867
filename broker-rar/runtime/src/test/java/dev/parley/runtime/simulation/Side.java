package dev.parley.runtime.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.DialogError;
import dev.parley.ReceivedMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The model of one side of a dialog: what its application has done, and so what the other side may receive. */
final class Side {
    static final long NEVER = Long.MAX_VALUE;

    enum End {
        OPEN,
        PLAIN,
        ERROR,
        CLEANUP
    }

    /** What a transaction changes. */
    static final class State {
        List<String> sent = new ArrayList<>();
        int received;
        End end = End.OPEN;
        boolean sawEndDialog;
        boolean sawError;
        long timerAt = NEVER;
        UUID group;

        State copy() {
            State copy = new State();
            copy.sent.addAll(sent);
            copy.received = received;
            copy.end = end;
            copy.sawEndDialog = sawEndDialog;
            copy.sawError = sawError;
            copy.timerAt = timerAt;
            copy.group = group;
            return copy;
        }
    }

    final String name;
    final Machine machine;
    final String service;
    final long expiresAt;
    Side far;

    /** Each target that an initiator's first message may have opened. It must hear from only one of them. */
    final List<Side> suitors = new ArrayList<>();

    /** Null until an application has seen it. */
    UUID handle;

    State committed = new State();

    /** A change of definitions may have failed or removed the dialog. */
    boolean upset;

    /** Its broker has forgotten it. What it has sent may still arrive. */
    boolean vanished;

    Side(String name, Machine machine, String service, long expiresAt) {
        this.name = name;
        this.machine = machine;
        this.service = service;
        this.expiresAt = expiresAt;
    }

    /** Once and in order: the message must be the next that the far side has committed, or have a cause. */
    void receive(State own, ReceivedMessage message, long now) {
        if (committed.received == 0 && own.received == 0 && !own.sawEndDialog) {
            far = suitors.stream()
                    .filter(suitor -> suitor.beginsWith(message))
                    .findFirst()
                    .orElse(far);
        }
        State sender = far.committed;
        assertThat(own.end).as("%s receives only until it ends", this).isEqualTo(End.OPEN);
        assertThat(vanished).as("%s receives nothing after NEW_BROKER", this).isFalse();
        switch (message.kind()) {
            case APPLICATION -> {
                assertThat(own.received)
                        .as("%s receives only what was committed", this)
                        .isLessThan(sender.sent.size());
                assertThat(message.text().equals(sender.sent.get(own.received)))
                        .as("%s receives message %d next, and not %d", this, own.received, message.sequenceNumber())
                        .isTrue();
                own.received++;
            }
            case END_DIALOG -> {
                assertThat(sender.end).as("the far side of %s has ended", this).isEqualTo(End.PLAIN);
                assertThat(own.received).as("%s receives EndDialog last", this).isEqualTo(sender.sent.size());
                assertThat(own.sawEndDialog)
                        .as("%s receives one EndDialog", this)
                        .isFalse();
                own.sawEndDialog = true;
            }
            case ERROR -> {
                DialogError error = message.error().orElseThrow();
                assertThat(own.sawError).as("%s receives one Error", this).isFalse();
                assertThat(hasCause(error.code(), now))
                        .as("%s has a cause for %s", this, error)
                        .isTrue();
                own.sawError = true;
            }
            case TIMER -> {
                assertThat(own.timerAt).as("the timer of %s is due", this).isLessThanOrEqualTo(now);
                own.timerAt = NEVER;
            }
        }
    }

    Side successor() {
        Side next = new Side(name + "'", machine, service, expiresAt);
        next.far = far;
        next.upset = true;
        far.suitors.add(next);
        return next;
    }

    /** Whether a statement may find that the dialog has been closed from elsewhere. */
    boolean mayBeClosed(long now) {
        return upset || far.committed.end != End.OPEN || expiresAt <= now;
    }

    /** No lost wake-up, and nothing lost: for when all is repaired and every queue has been emptied. */
    void assertComplete(long now) {
        State sender = far.committed;
        boolean rolledBack = handle != null && committed.group == null;
        if (committed.end != End.OPEN || upset || rolledBack) {
            return;
        }
        assertThat(committed.timerAt).as("the timer of %s has fired", this).isGreaterThan(now);
        boolean closed = committed.sawEndDialog || committed.sawError;
        if (expiresAt <= now) {
            assertThat(closed || handle == null)
                    .as("%s has heard of its lifetime's end", this)
                    .isTrue();
        } else if (sender.end == End.ERROR) {
            assertThat(committed.sawError || handle == null)
                    .as("%s has the far side's Error", this)
                    .isTrue();
        } else if (sender.end != End.CLEANUP) {
            assertThat(committed.received).as("%s has received all", this).isEqualTo(sender.sent.size());
            assertThat(committed.sawEndDialog)
                    .as("%s has heard of the far side's end", this)
                    .isEqualTo(sender.end == End.PLAIN && handle != null);
        }
    }

    private boolean beginsWith(ReceivedMessage message) {
        return switch (message.kind()) {
            case APPLICATION -> committed.sent.stream().limit(1).anyMatch(message.text()::equals);
            case END_DIALOG -> committed.sent.isEmpty() && committed.end == End.PLAIN;
            case ERROR -> committed.end == End.ERROR;
            case TIMER -> false;
        };
    }

    private boolean hasCause(int code, long now) {
        return switch (code) {
            case Application.ERROR_CODE -> far.committed.end == End.ERROR;
            case -8489 -> expiresAt <= now;
            case -8462 -> far.committed.end == End.CLEANUP || upset;
            case -8468, -8469, -8470, -9719, -9720 -> upset;
            case -8495 -> far.suitors.size() > 1;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return name;
    }
}
