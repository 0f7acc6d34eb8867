package dev.parley.engine.store;

import static dev.parley.engine.store.Samples.CONTRACT;
import static dev.parley.engine.store.Samples.SERVICE;
import static dev.parley.engine.store.Samples.adding;
import static dev.parley.engine.store.Samples.branch;
import static dev.parley.engine.store.Samples.changes;
import static dev.parley.engine.store.Samples.endpoint;
import static dev.parley.engine.store.Samples.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.Mailbox;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What every store must count. */
public abstract class CensusContract extends StoreFixture {

    @Test
    void countsWhatEntersAndLeavesEachBoxAndState() {
        Endpoint one = stored(endpoint(), 5);
        Endpoint other = stored(endpoint(), 2);
        store.tidy();
        holding(one).commit(changes(changes -> {
            changes.updated()
                    .add(new Endpoint(one.terms(), one.group(), DialogState.ERROR, one.counters(), one.schedule()));
            changes.retained().add(new Span(Box.QUEUE, one.handle(), 0, 0));
            changes.taken().add(new Span(Box.QUEUE, one.handle(), 0, 2));
        }));
        holding(other).commit(changes(changes -> changes.removed().add(other.handle())));
        commit(changes(changes -> changes.put().add(Samples.put(other, 2))));
        restart();

        Census census = store.views().census();

        assertThat(census.messages())
                .containsExactlyInAnyOrder(
                        new Census.Messages(SERVICE, Box.QUEUE, MessageKind.APPLICATION, false, 7, 5),
                        new Census.Messages(SERVICE, Box.RECEIVED, MessageKind.APPLICATION, false, 1, 0));
        assertThat(census.endpoints())
                .containsExactlyInAnyOrder(
                        new Census.Endpoints(SERVICE, DialogState.CONVERSING, 0),
                        new Census.Endpoints(SERVICE, DialogState.ERROR, 1));
    }

    @Test
    void countsAPreparedBranchOnlyOnceItCommitsAndWaitsForNone() {
        stored(endpoint(), 1);
        begin().prepare(branch(1), adding(endpoint(), 10));
        begin().prepare(branch(2), adding(endpoint(), 100));
        restart();
        stored(endpoint(), 1);
        store.tidy();
        assertThat(depth()).isEqualTo(2);

        store.finishPrepared(branch(1), true);
        store.finishPrepared(branch(2), false);

        assertThat(depth()).isEqualTo(12);
    }

    @Test
    void findsTheOldestMessageThoughItIsHiddenOrOvertakenOrOfLowPriority() {
        Endpoint low = stored(endpoint(UUID.randomUUID(), SERVICE, 1, CONTRACT), 0);
        Endpoint high = stored(endpoint(UUID.randomUUID(), SERVICE, 9, CONTRACT), 0);
        for (int sequence = 0; sequence < 3; sequence++) {
            put(low, Box.QUEUE, sequence, 10 + sequence);
        }
        put(high, Box.QUEUE, 0, 20);
        put(high, Box.TRANSMISSION, 0, 30);
        put(high, Box.TRANSMISSION, 1, 31);
        assertThat(oldest(Box.QUEUE)).isEqualTo(10);
        assertThat(oldest(Box.TRANSMISSION)).isEqualTo(30);

        put(low, Box.QUEUE, Message.TIMER, 40);
        commit(changes(changes -> changes.taken().add(new Span(Box.QUEUE, low.handle(), 0, 0))));
        assertThat(oldest(Box.QUEUE)).isEqualTo(11);

        commit(changes(changes -> {
            changes.taken().add(new Span(Box.QUEUE, low.handle(), Message.TIMER, 1));
            changes.hidden().add(low.group());
        }));
        assertThat(oldest(Box.QUEUE)).isEqualTo(12);

        commit(changes(changes -> {
            changes.taken().add(Span.all(Box.QUEUE, low.handle()));
            changes.hidden().add(high.group());
        }));
        assertThat(oldest(Box.QUEUE)).isEqualTo(20);
    }

    @Test
    void countsAllMailboxesAsOneService() {
        stored(endpoint(UUID.randomUUID(), Mailbox.FIRST_ID + 7, 5, CONTRACT), 1);
        store.tidy();
        stored(endpoint(UUID.randomUUID(), Integer.MAX_VALUE - 1, 5, CONTRACT), 2);

        Census census = store.views().census();

        assertThat(census.messages())
                .containsExactly(
                        new Census.Messages(Mailbox.FIRST_ID, Box.QUEUE, MessageKind.APPLICATION, false, 3, 0));
        assertThat(census.heads()).containsOnly(new Census.Head(Mailbox.FIRST_ID, Box.QUEUE, 1234));
    }

    private void put(Endpoint to, Box box, long sequence, long time) {
        Message any = message(sequence, sequence < 0 ? MessageKind.TIMER : MessageKind.APPLICATION, new byte[0]);
        Message timed = new Message(sequence, any.label(), any.content(), time);
        commit(changes(changes -> changes.put().add(new Changes.Put(box, to.handle(), timed))));
    }

    private long depth() {
        return store.views().census().messages().stream()
                .mapToLong(Census.Messages::count)
                .sum();
    }

    private long oldest(Box box) {
        return store.views().census().heads().stream()
                .filter(head -> head.box() == box)
                .mapToLong(Census.Head::enqueuedAt)
                .min()
                .orElseThrow();
    }
}
