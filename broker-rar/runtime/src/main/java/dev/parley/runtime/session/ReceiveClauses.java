package dev.parley.runtime.session;

import dev.parley.Receive;
import dev.parley.ReceivedMessage;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.Selection;
import dev.parley.engine.trace.TracedDestination;
import dev.parley.engine.trace.TracedMessage;
import dev.parley.engine.trace.Tracing;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A RECEIVE that is being put together. */
record ReceiveClauses(AbstractSession session, Selection selection, Duration timeout) implements Receive {

    @Override
    public Receive top(int count) {
        return with(selection.dialog(), selection.group(), count, timeout);
    }

    @Override
    public Receive onDialog(UUID handle) {
        return with(SessionArguments.handle(handle), selection.group(), selection.top(), timeout);
    }

    @Override
    public Receive inGroup(UUID group) {
        return with(selection.dialog(), SessionArguments.group(group), selection.top(), timeout);
    }

    @Override
    public Receive waitUpTo(Duration wait) {
        return with(selection.dialog(), selection.group(), selection.top(), SessionArguments.waitTime(wait));
    }

    @Override
    public List<ReceivedMessage> messages() {
        SessionContext context = session.context();
        session.giveBackBodies();
        long start = System.nanoTime();
        List<Received> taken = context.waiter()
                .until(
                        selection.queue(),
                        timeout,
                        () -> session.run(statements -> statements.receive(selection)),
                        received -> !received.isEmpty() || selection.top() == 0);
        Tracing tracing = context.transactions().tracing();
        if (tracing.isOn() && !taken.isEmpty()) {
            tracing.received(
                    TracedDestination.ofService(taken.get(0).dialog().service()), TracedMessage.of(taken), start);
        }
        return session.toMessages(taken, context.transactions().bodies());
    }

    private Receive with(@Nullable UUID dialog, @Nullable UUID group, int top, Duration wait) {
        return new ReceiveClauses(session, new Selection(selection.queue(), dialog, group, top, !wait.isZero()), wait);
    }
}
