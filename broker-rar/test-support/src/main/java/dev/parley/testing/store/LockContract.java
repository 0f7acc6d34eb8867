package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.GroupLock;
import dev.parley.engine.store.StoreTransaction;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What every store must do with group locks. */
public abstract class LockContract extends StoreFixture {

    private static final Duration LONG = Duration.ofSeconds(30);

    @Test
    void oneOwnerPerGroup() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);
        StoreTransaction owner = begin();
        owner.claim(anyGroup());

        assertThat(begin().claim(anyGroup())).isNull();
        assertThat(begin().tryLockDialog(endpoint.handle())).isEqualTo(new DialogLock.Busy(endpoint.group()));
        assertThat(begin().lockGroup(endpoint.group(), Duration.ofMillis(20))).isEqualTo(GroupLock.BUSY);
        assertThat(owner.lockGroup(endpoint.group(), Duration.ZERO)).isEqualTo(new GroupLock(true, SERVICE));
        owner.rollback();
        assertThat(endpointOf(begin().claim(anyGroup()))).isEqualTo(endpoint);
    }

    @Test
    void sendersNeverWaitForReceivers() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);
        StoreTransaction receiver = holding(endpoint);

        commit(changes(changes -> changes.put().add(put(endpoint, 1))));
        receiver.commit(changes(changes -> changes.taken().add(new Span(MessageBox.QUEUE, endpoint.handle(), 0, 0))));

        assertThat(begin().claim(anyGroup()).messages())
                .extracting(Message::sequence)
                .containsExactly(1L);
    }

    @Test
    void aWaiterSeesTheGroupThatTheLastHolderCreated() throws Exception {
        ConversationEndpoint endpoint = endpoint();
        StoreTransaction creator = begin();
        assertThat(creator.lockGroup(endpoint.group(), LONG)).isEqualTo(new GroupLock(true, null));
        assertThat(begin().lockGroup(endpoint.group(), Duration.ZERO)).isEqualTo(GroupLock.BUSY);
        Future<GroupLock> waiter = threads.submit(() -> begin().lockGroup(endpoint.group(), LONG));

        creator.commit(adding(endpoint, 0));

        assertThat(waiter.get()).isEqualTo(new GroupLock(true, SERVICE));
    }

    @Test
    void aWaiterGetsTheIdOfAGroupThatHasGoneMeanwhile() throws Exception {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        StoreTransaction ender = holding(endpoint);
        Future<GroupLock> waiter = threads.submit(() -> begin().lockGroup(endpoint.group(), LONG));

        ender.commit(changes(changes -> changes.removed().add(endpoint.handle())));

        assertThat(waiter.get()).isEqualTo(new GroupLock(true, null));
        assertThat(begin().lockGroup(endpoint.group(), Duration.ZERO)).isEqualTo(GroupLock.BUSY);
    }

    @Test
    void aDeadlockHasExactlyOneVictim() throws Exception {
        List<ConversationEndpoint> endpoints =
                List.of(stored(endpoint(), 0), stored(endpoint(), 0), stored(endpoint(), 0));
        List<StoreTransaction> holders = endpoints.stream().map(this::holding).toList();
        List<Future<Integer>> outcomes = IntStream.range(0, 3)
                .mapToObj(i -> threads.submit(() -> {
                    try {
                        return holders.get(i)
                                        .lockGroup(endpoints.get((i + 1) % 3).group(), LONG)
                                        .acquired()
                                ? 0
                                : -1;
                    } catch (BrokerException e) {
                        return e.errorNumber();
                    } finally {
                        holders.get(i).rollback();
                    }
                }))
                .toList();

        assertThat(List.of(
                        outcomes.get(0).get(),
                        outcomes.get(1).get(),
                        outcomes.get(2).get()))
                .containsExactlyInAnyOrder(0, 0, BrokerException.DEADLOCK);
    }

    @Test
    void cancellingEndsAWait() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        holding(endpoint);
        StoreTransaction waiter = begin();
        Future<GroupLock> wait = threads.submit(() -> waiter.lockGroup(endpoint.group(), Duration.ofHours(1)));

        waiter.cancel();

        assertThatThrownBy(wait::get)
                .cause()
                .hasFieldOrPropertyWithValue("errorNumber", BrokerException.TRANSACTION_STATE);
    }

    @Test
    void competingClaimsTakeEachMessageOnceAndInOrder() throws Exception {
        Map<UUID, List<Long>> taken = new ConcurrentHashMap<>();
        for (int i = 0; i < 6; i++) {
            taken.put(stored(endpoint(), 40).handle(), new CopyOnWriteArrayList<>());
        }
        Callable<Void> reader = () -> {
            while (!store.servicesWithMessages().isEmpty()) {
                StoreTransaction transaction = store.begin();
                Claimed claimed = transaction.claim(anyGroup());
                transaction.commit(changes(changes -> {
                    if (claimed != null) {
                        UUID handle = endpointOf(claimed).handle();
                        long sequence = claimed.messages().get(0).sequence();
                        taken.get(handle).add(sequence);
                        changes.taken().add(new Span(MessageBox.QUEUE, handle, sequence, sequence));
                    }
                }));
            }
            return null;
        };

        for (Future<Void> done : threads.invokeAll(Collections.nCopies(8, reader))) {
            done.get();
        }

        assertThat(taken.values())
                .hasSize(6)
                .allSatisfy(sequences -> assertThat(sequences)
                        .isEqualTo(LongStream.range(0, 40).boxed().toList()));
    }
}
