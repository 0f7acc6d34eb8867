package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.farSideOf;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.noise;
import static dev.parley.testing.store.StoreSamples.put;
import static dev.parley.testing.store.StoreSamples.schedule;
import static dev.parley.testing.store.StoreSamples.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Claim;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.FailureCount;
import dev.parley.engine.store.GroupLock;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoredCatalog;
import dev.parley.engine.store.SweepTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do with data. */
public abstract class StoreContract extends StoreFixture {

    @Test
    void keepsIdentityCatalogEndpointsAndMessagesOverARestart() {
        UUID id = store.brokerId();
        ConversationEndpoint endpoint = with(endpoint(), UUID.randomUUID(), schedule(0, 9));
        Message message = new Message(
                0,
                new Message.Label(MessageKind.APPLICATION, "t", Validation.VALID_XML),
                new Content(noise(300), noise(7)),
                55);
        commit(changes(changes -> {
            changes.added().add(endpoint);
            changes.put().add(put(endpoint, message));
        }));
        assertThat(store.replaceCatalog(new StoredCatalog(1, "text é"), () -> CatalogProjection.EMPTY))
                .isTrue();

        restart();

        assertThat(store.brokerId()).isEqualTo(id);
        assertThat(store.catalog()).isEqualTo(new StoredCatalog(1, "text é"));
        assertThat(read(endpoint).endpoint()).isEqualTo(endpoint);
        assertThat(messages(MessageBox.QUEUE, endpoint))
                .usingRecursiveFieldByFieldElementComparatorIgnoringFields("arrival")
                .containsExactly(message);
    }

    @Test
    void replacesOnlyTheCatalogThatWasRead() {
        assertThat(store.replaceCatalog(new StoredCatalog(1, "first"), () -> CatalogProjection.EMPTY))
                .isTrue();
        assertThat(store.replaceCatalog(new StoredCatalog(1, "late"), () -> CatalogProjection.EMPTY))
                .isFalse();
        assertThat(store.catalog().text()).isEqualTo("first");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 262_144, 262_145, 524_288, 3_000_001})
    void returnsBodiesOfAnySizeUnaltered(int size) {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        commit(changes(changes -> changes.put().add(put(endpoint, message(0, MessageKind.APPLICATION, noise(size))))));

        assertThat(peek(transaction -> transaction.claim(anyGroup()))
                        .messages()
                        .get(0)
                        .content()
                        .body())
                .isEqualTo(noise(size));
    }

    @Test
    void readsWithinTheBudgetButAlwaysOneMessage() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        commit(changes(changes -> IntStream.range(0, 5)
                .forEach(i -> changes.put().add(put(endpoint, message(i, MessageKind.APPLICATION, noise(100)))))));
        Span all = Span.all(MessageBox.QUEUE, endpoint.handle());

        assertThat(this.<List<Message>>peek(transaction -> transaction.messages(all, new Budget(4, 1000))))
                .hasSize(4);
        assertThat(this.<List<Message>>peek(transaction -> transaction.messages(all, new Budget(4, 299))))
                .hasSize(2);
        assertThat(this.<List<Message>>peek(transaction -> transaction.messages(all, new Budget(4, 1))))
                .hasSize(1);
        Claim small = new Claim(Set.of(SERVICE), Set.of(), Set.of(), Rank.LAST, new Budget(4, 300));
        assertThat(peek(transaction -> transaction.claim(small)).messages()).hasSize(3);
    }

    @Test
    void leavesTheBodiesBeyondItsBudgetInTheStoreAndTellsTheirSizes() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        List<Message> sent = List.of(
                message(0, MessageKind.APPLICATION, noise(100)),
                message(1, MessageKind.APPLICATION, noise(2_000_000)),
                message(2, MessageKind.APPLICATION, noise(100)));
        commit(changes(changes -> sent.forEach(message -> changes.put().add(put(endpoint, message)))));
        Budget budget = Budget.ofSmallBodies(9);
        Claim claim = new Claim(Set.of(SERVICE), Set.of(), Set.of(), Rank.LAST, budget);

        for (List<Message> read : List.of(
                peek(transaction -> transaction.claim(claim)).messages(),
                this.<List<Message>>peek(
                        transaction -> transaction.messages(Span.all(MessageBox.QUEUE, endpoint.handle()), budget)))) {
            assertThat(read).extracting(message -> message.content().isLoaded()).containsExactly(true, false, false);
            assertThat(read.stream().map(message -> message.content().size()).toList())
                    .isEqualTo(sent.stream()
                            .map(message -> message.content().size())
                            .toList());
        }
    }

    @Test
    void takesSpansFromOneBoxOnly() {
        ConversationEndpoint endpoint = stored(endpoint(), 4);
        Message outgoing = message(1, MessageKind.APPLICATION, noise(3));
        holding(endpoint)
                .commit(changes(changes ->
                        changes.put().add(new Changes.Put(MessageBox.TRANSMISSION, endpoint.handle(), outgoing))));

        holding(endpoint)
                .commit(changes(changes -> changes.taken().add(new Span(MessageBox.QUEUE, endpoint.handle(), 0, 1))));

        assertThat(queued(endpoint)).containsExactly(2L, 3L);
        assertThat(messages(MessageBox.TRANSMISSION, endpoint))
                .extracting(Message::sequence)
                .containsExactly(1L);
    }

    @Test
    void replacesAMessageThatIsTakenAndPutAtOnce() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);

        holding(endpoint).commit(changes(changes -> {
            changes.taken().add(new Span(MessageBox.QUEUE, endpoint.handle(), 0, 0));
            changes.put().add(put(endpoint, message(0, MessageKind.APPLICATION, noise(9))));
        }));

        assertThat(peek(transaction -> transaction.claim(anyGroup())).messages())
                .extracting(message -> message.content().body())
                .containsExactly(noise(9));
    }

    @Test
    void removesAnEndpointWithItsMessagesAndItsGroup() {
        ConversationEndpoint endpoint = stored(endpoint(), 2);

        holding(endpoint).commit(changes(changes -> {
            changes.removed().add(endpoint.handle());
            changes.vacated().add(endpoint.group());
        }));
        commit(changes(changes -> changes.put().add(put(endpoint, 2))));

        assertThat(begin().tryLockDialog(endpoint.handle())).isEqualTo(new DialogLock.Missing());
        assertThat(queued(endpoint)).isEmpty();
        assertThat(store.servicesWithMessages()).isEmpty();
        assertThat(begin().lockGroup(endpoint.group(), Duration.ZERO)).isEqualTo(new GroupLock(true, null));
    }

    @Test
    void showsThePeerAndDropsMessagesForOneThatHasEnded() {
        ConversationEndpoint near = stored(endpoint(), 0);
        assertThat(read(near).peer()).isNull();

        ConversationEndpoint far = stored(farSideOf(near, SERVICE + 1, DialogState.DISCONNECTED_OUTBOUND), 0);
        commit(changes(changes -> changes.put().add(put(far, 0))));

        assertThat(read(near).peer()).isEqualTo(new StoredDialog.Peer(SERVICE + 1, true));
        assertThat(read(far).peer()).isEqualTo(new StoredDialog.Peer(SERVICE, false));
        assertThat(queued(far)).isEmpty();
    }

    @Test
    void showsWhatTheFarSideDidWithTheErrorFirst() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);
        commit(changes(changes ->
                changes.put().add(put(endpoint, message(Message.OWN_ERROR, MessageKind.ERROR, noise(1))))));
        assertThat(read(endpoint).closing()).isNull();

        commit(changes(changes -> changes.put().add(put(endpoint, message(1, MessageKind.END_DIALOG, noise(0))))));
        assertThat(read(endpoint).closing()).isEqualTo(MessageKind.END_DIALOG);

        commit(changes(changes ->
                changes.put().add(put(endpoint, message(Message.FAR_ERROR, MessageKind.ERROR, noise(1))))));
        assertThat(read(endpoint).closing()).isEqualTo(MessageKind.ERROR);
    }

    @ParameterizedTest
    @ValueSource(strings = {"counters", "state", "schedule"})
    void writesWhicheverPartOfAnEndpointHasChanged(String part) {
        ConversationEndpoint before = stored(endpoint(), 0);
        ConversationEndpoint after = new ConversationEndpoint(
                before.terms(),
                before.group(),
                part.equals("state") ? DialogState.ERROR : before.state(),
                new ConversationEndpoint.Counters(3, 2, 0),
                part.equals("schedule") ? schedule(7, 9) : before.schedule());

        holding(before).commit(changes(changes -> changes.updated().add(after)));

        assertThat(read(before).endpoint()).isEqualTo(after);
    }

    @Test
    void offersABusyGroupsMessageInItsPlaceAndTheOthersInFull() {
        stored(endpoint(), 1);
        ConversationEndpoint busy = stored(endpoint(UUID.randomUUID(), SERVICE, 9, CONTRACT), 1);
        stored(endpoint(), 1);
        List<StoreViews.Placed> waiting = peek(transaction -> transaction.waiting(Set.of(SERVICE), Rank.FIRST, 2));

        List<Offer> offers = peek(transaction ->
                transaction.offers(Listing.of(Set.of(SERVICE)), List.of(RankRange.ALL), 2, busy.group()::equals));

        assertThat(offers)
                .extracting(Offer::rank)
                .containsExactly(waiting.get(0).rank(), waiting.get(1).rank());
        assertThat(offers.get(0).group()).isEqualTo(busy.group());
        assertThat(offers.get(1).waiting()).usingRecursiveComparison().isEqualTo(waiting.get(1));
    }

    @Test
    void movesMessagesWithTheirEndpoint() {
        ConversationEndpoint endpoint = stored(endpoint(), 2);
        ConversationEndpoint moved = with(endpoint, UUID.randomUUID(), endpoint.schedule());
        StoreTransaction mover = holding(endpoint);
        mover.lockGroup(moved.group(), Duration.ZERO);

        mover.commit(changes(changes -> {
            changes.updated().add(moved);
            changes.moved().add(moved);
        }));

        assertThat(endpointOf(peek(transaction -> transaction.claim(anyGroup()))))
                .isEqualTo(moved);
        assertThat(begin().lockGroup(endpoint.group(), Duration.ZERO).service()).isNull();
        assertThat(begin().lockGroup(moved.group(), Duration.ZERO).service()).isEqualTo(SERVICE);
    }

    @Test
    void claimsByPriorityThenAgeAcrossServices() {
        ConversationEndpoint old = stored(endpoint(UUID.randomUUID(), SERVICE + 1, 5, CONTRACT), 1);
        ConversationEndpoint young = stored(endpoint(), 1);
        ConversationEndpoint urgent = stored(endpoint(UUID.randomUUID(), SERVICE, 9, CONTRACT), 1);
        stored(endpoint(UUID.randomUUID(), SERVICE + 2, 10, CONTRACT), 1);
        Claim claim = new Claim(Set.of(SERVICE, SERVICE + 1), Set.of(), Set.of(), Rank.LAST, Budget.of(1));

        assertThat(Stream.generate(() -> endpointOf(begin().claim(claim))).limit(4))
                .containsExactly(urgent, old, young, null);
        assertThat(store.servicesWithMessages()).containsExactlyInAnyOrder(SERVICE, SERVICE + 1, SERVICE + 2);
    }

    @Test
    void claimsOnlyWhatTheClaimAsksFor() {
        ConversationEndpoint first = stored(endpoint(), 1);
        ConversationEndpoint other = stored(endpoint(UUID.randomUUID(), SERVICE, 5, 66), 1);
        long firstArrival = messages(MessageBox.QUEUE, first).get(0).arrival();
        Budget one = Budget.of(1);

        assertThat(endpointOf(peek(it -> it.claim(new Claim(Set.of(SERVICE), Set.of(66), Set.of(), Rank.LAST, one)))))
                .isEqualTo(other);
        assertThat(endpointOf(peek(
                        it -> it.claim(new Claim(Set.of(SERVICE), Set.of(), Set.of(first.group()), Rank.LAST, one)))))
                .isEqualTo(other);
        assertThat(begin().claim(new Claim(Set.of(SERVICE), Set.of(), Set.of(), new Rank(5, firstArrival), one)))
                .isNull();
        assertThat(endpointOf(begin().claim(anyGroup())))
                .as("an empty claim locks nothing")
                .isEqualTo(first);
    }

    @Test
    void listsAGroupsWaitingDialogsBestFirst() {
        UUID group = UUID.randomUUID();
        ConversationEndpoint old = stored(endpoint(group, SERVICE, 5, CONTRACT), 2);
        ConversationEndpoint young = stored(endpoint(group, SERVICE, 5, CONTRACT), 1);
        stored(endpoint(group, SERVICE, 5, CONTRACT), 0);
        ConversationEndpoint urgent = stored(endpoint(group, SERVICE, 6, CONTRACT), 1);
        StoreTransaction transaction = begin();

        Claimed claimed = transaction.claim(anyGroup());

        assertThat(endpointOf(claimed)).isEqualTo(urgent);
        assertThat(claimed.othersWait()).isTrue();
        assertThat(transaction.waitingDialogs(SERVICE, group, Set.of(), 9))
                .extracting(StoredDialog::endpoint)
                .containsExactly(urgent, old, young);
        assertThat(transaction.waitingDialogs(SERVICE, group, Set.of(), 2)).hasSize(2);
        assertThat(transaction.waitingDialogs(SERVICE, group, Set.of(66), 9)).isEmpty();
    }

    @Test
    void findsAGroupBehindALockedOneWithManyDialogs() {
        UUID crowded = UUID.randomUUID();
        commit(changes(changes -> IntStream.range(0, 300).forEach(i -> {
            ConversationEndpoint endpoint = endpoint(crowded, SERVICE, 5, CONTRACT);
            changes.added().add(endpoint);
            changes.put().add(put(endpoint, 0));
        })));
        ConversationEndpoint low = stored(endpoint(UUID.randomUUID(), SERVICE, 2, CONTRACT), 1);
        ConversationEndpoint behind = stored(endpoint(), 1);
        begin().lockGroup(crowded, Duration.ZERO);

        assertThat(Stream.generate(() -> endpointOf(begin().claim(anyGroup()))).limit(3))
                .containsExactly(behind, low, null);
    }

    @Test
    void countsFailuresOnTheMessagesThatRemain() {
        ConversationEndpoint endpoint = stored(endpoint(), 3);
        store.recordFailure(
                List.of(new Delivered(new Span(MessageBox.QUEUE, endpoint.handle(), 1, 1), 1)), 10, "first");

        List<FailureCount> counts = store.recordFailure(
                List.of(new Delivered(new Span(MessageBox.QUEUE, endpoint.handle(), 1, 9), 1)), 20, "second");

        assertThat(counts)
                .containsExactlyInAnyOrder(
                        new FailureCount(endpoint.handle(), 1, "//t/ü", 2),
                        new FailureCount(endpoint.handle(), 2, "//t/ü", 1));
        assertThat(messages(MessageBox.QUEUE, endpoint))
                .extracting(Message::failures)
                .containsExactly(
                        Message.Failures.NONE,
                        new Message.Failures(2, 20, "second"),
                        new Message.Failures(1, 20, "second"));
    }

    @Test
    void countsDeliveriesApartFromFailuresAndNeverLowersThem() {
        ConversationEndpoint endpoint = stored(endpoint(), 3);
        store.countDeliveries(List.of(new Delivered(new Span(MessageBox.QUEUE, endpoint.handle(), 0, 0), 4)));
        store.countDeliveries(List.of(new Delivered(new Span(MessageBox.QUEUE, endpoint.handle(), 0, 1), 2)));
        store.recordFailure(List.of(new Delivered(new Span(MessageBox.QUEUE, endpoint.handle(), 0, 1), 3)), 10, "why");

        assertThat(messages(MessageBox.QUEUE, endpoint))
                .extracting(Message::deliveries)
                .containsExactly(new Message.Deliveries(4, 0), new Message.Deliveries(3, 0), Message.Deliveries.NONE);
    }

    @Test
    void pagesThroughTasksWithoutMissingEqualKeys() {
        Set<UUID> due = new HashSet<>();
        for (int i = 0; i < 5; i++) {
            due.add(stored(with(endpoint(), UUID.randomUUID(), schedule(100, ConversationEndpoint.NEVER)), 0)
                    .handle());
        }
        ConversationEndpoint blocked = stored(with(endpoint(), UUID.randomUUID(), schedule(101, 3)), 0);

        List<SweepTask.Item> items = new ArrayList<>(store.tasks(SweepTask.DEADLINE, 100, null, 3));
        assertThat(items).hasSize(3);
        items.addAll(store.tasks(SweepTask.DEADLINE, 100, items.get(2), 3));

        assertThat(items).extracting(SweepTask.Item::handle).containsExactlyInAnyOrderElementsOf(due);
        assertThat(store.tasks(SweepTask.TRANSMISSION, 2, null, 9)).isEmpty();
        assertThat(store.tasks(SweepTask.TRANSMISSION, 3, null, 9))
                .containsExactly(new SweepTask.Item(3, blocked.handle()));
    }

    @Test
    void appliesNothingOfChangesThatFail() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);
        ConversationEndpoint another = endpoint();
        Changes duplicate = adding(another, 0);
        duplicate.put().add(put(endpoint, 0));
        StoreTransaction transaction = holding(endpoint);

        assertThatThrownBy(() -> transaction.commit(duplicate))
                .hasFieldOrPropertyWithValue("errorNumber", BrokerException.STORE_FAILED);

        assertThat(begin().tryLockDialog(another.handle())).isEqualTo(new DialogLock.Missing());
        assertThat(endpointOf(begin().claim(anyGroup()))).isEqualTo(endpoint);
    }
}
