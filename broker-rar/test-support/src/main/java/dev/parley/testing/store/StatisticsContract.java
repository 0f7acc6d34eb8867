package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.branch;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.Volume;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreTransaction;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What every store must count. */
public abstract class StatisticsContract extends StoreFixture {

    @Test
    void countsWhatEntersAndLeavesEachBoxAndState() {
        ConversationEndpoint one = stored(endpoint(), 5);
        ConversationEndpoint other = stored(endpoint(), 2);
        store.tidy();
        holding(one).commit(changes(changes -> {
            changes.updated()
                    .add(new ConversationEndpoint(
                            one.terms(), one.group(), DialogState.ERROR, one.counters(), one.schedule()));
            changes.retained().add(new Span(MessageBox.QUEUE, one.handle(), 0, 0));
            changes.taken().add(new Span(MessageBox.QUEUE, one.handle(), 0, 2));
        }));
        holding(other).commit(changes(changes -> changes.removed().add(other.handle())));
        commit(changes(changes -> changes.put().add(StoreSamples.put(other, 2))));
        restart();

        StoreStatistics statistics = store.views().statistics();

        assertThat(statistics.messages())
                .containsExactlyInAnyOrder(
                        new StoreStatistics.Messages(
                                SERVICE, MessageBox.QUEUE, MessageKind.APPLICATION, false, 7, 5, 2),
                        new StoreStatistics.Messages(
                                SERVICE, MessageBox.RECEIVED, MessageKind.APPLICATION, false, 1, 0, 1));
        assertThat(statistics.endpoints())
                .containsExactlyInAnyOrder(
                        new StoreStatistics.Endpoints(SERVICE, DialogState.CONVERSING, 0),
                        new StoreStatistics.Endpoints(SERVICE, DialogState.ERROR, 1));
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
        TallyAudit.assertExact(store.views());
    }

    @Test
    void findsTheOldestMessageThoughItIsHiddenOrOvertakenOrOfLowPriority() {
        ConversationEndpoint low = stored(endpoint(UUID.randomUUID(), SERVICE, 1, CONTRACT), 0);
        ConversationEndpoint high = stored(endpoint(UUID.randomUUID(), SERVICE, 9, CONTRACT), 0);
        for (int sequence = 0; sequence < 3; sequence++) {
            put(low, MessageBox.QUEUE, sequence, 10 + sequence);
        }
        put(high, MessageBox.QUEUE, 0, 20);
        put(high, MessageBox.TRANSMISSION, 0, 30);
        put(high, MessageBox.TRANSMISSION, 1, 31);
        assertThat(oldest(MessageBox.QUEUE)).isEqualTo(10);
        assertThat(oldest(MessageBox.TRANSMISSION)).isEqualTo(30);

        put(low, MessageBox.QUEUE, Message.TIMER, 40);
        commit(changes(changes -> changes.taken().add(new Span(MessageBox.QUEUE, low.handle(), 0, 0))));
        assertThat(oldest(MessageBox.QUEUE)).isEqualTo(11);

        commit(changes(changes -> {
            changes.taken().add(new Span(MessageBox.QUEUE, low.handle(), Message.TIMER, 1));
            changes.hidden().add(low.group());
        }));
        assertThat(oldest(MessageBox.QUEUE)).isEqualTo(12);

        commit(changes(changes -> {
            changes.taken().add(Span.all(MessageBox.QUEUE, low.handle()));
            changes.hidden().add(high.group());
        }));
        assertThat(oldest(MessageBox.QUEUE)).isEqualTo(20);
    }

    @Test
    void countsAllMailboxesAsOneService() {
        stored(endpoint(UUID.randomUUID(), Mailbox.FIRST_ID + 7, 5, CONTRACT), 1);
        store.tidy();
        stored(endpoint(UUID.randomUUID(), Integer.MAX_VALUE - 1, 5, CONTRACT), 2);

        StoreStatistics statistics = store.views().statistics();

        assertThat(statistics.messages())
                .containsExactly(new StoreStatistics.Messages(
                        Mailbox.FIRST_ID, MessageBox.QUEUE, MessageKind.APPLICATION, false, 3, 0, 3));
        assertThat(statistics.heads()).containsOnly(new StoreStatistics.Head(Mailbox.FIRST_ID, MessageBox.QUEUE, 1234));
    }

    @Test
    void sumsTheBacklogOfServicesAndOfTheTransmissionQueueBeforeAndAfterTidying() {
        ConversationEndpoint local = stored(endpoint(), 2);
        ConversationEndpoint other = stored(endpoint(UUID.randomUUID(), SERVICE + 1, 5, CONTRACT), 1);
        stored(endpoint(UUID.randomUUID(), Catalog.REMOTE_SERVICE_ID, 5, CONTRACT), 3);
        Message.Label label = message(0, MessageKind.APPLICATION, new byte[0]).label();
        Message large = new Message(2, label, new Content(StoreSamples.noise(600_000), new byte[30]), 1);
        commit(changes(changes -> {
            changes.put().add(StoreSamples.put(local, large));
            changes.put().add(StoreSamples.put(local, message(3, MessageKind.END_DIALOG, new byte[5])));
            changes.put().add(new Changes.Put(MessageBox.TRANSMISSION, other.handle(), large));
            changes.put().add(new Changes.Put(MessageBox.SENT, other.handle(), large));
        }));
        assertBacklogs(new Volume(3, 600_032), new Volume(4, 600_033));
        store.tidy();

        commit(changes(changes -> {
            changes.retained().add(new Span(MessageBox.QUEUE, local.handle(), 2, 2));
            changes.taken().add(Span.all(MessageBox.TRANSMISSION, other.handle()));
        }));
        assertBacklogs(new Volume(2, 2), new Volume(3, 3));
        restart();
        store.tidy();
        assertBacklogs(new Volume(2, 2), new Volume(3, 3));
    }

    private void assertBacklogs(Volume ofService, Volume inTransmission) {
        StoreTransaction reader = begin();
        assertThat(reader.backlog(Set.of(SERVICE))).isEqualTo(ofService);
        assertThat(reader.transmissionBacklog()).isEqualTo(inTransmission);
        reader.rollback();
        TallyAudit.assertExact(store.views());
    }

    private void put(ConversationEndpoint to, MessageBox box, long sequence, long time) {
        Message any = message(sequence, sequence < 0 ? MessageKind.TIMER : MessageKind.APPLICATION, new byte[0]);
        Message timed = new Message(sequence, any.label(), any.content(), time);
        commit(changes(changes -> changes.put().add(new Changes.Put(box, to.handle(), timed))));
    }

    private long depth() {
        return store.views().statistics().messages().stream()
                .mapToLong(StoreStatistics.Messages::count)
                .sum();
    }

    private long oldest(MessageBox box) {
        return store.views().statistics().heads().stream()
                .filter(head -> head.box() == box)
                .mapToLong(StoreStatistics.Head::enqueuedAt)
                .min()
                .orElseThrow();
    }
}
