package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.branch;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.noise;
import static dev.parley.testing.store.StoreSamples.put;
import static dev.parley.testing.store.StoreSamples.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.MessageKind;
import dev.parley.engine.listing.ListingChanges;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.StoreTransaction;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store that takes part in two-phase commit must do. */
public abstract class PrepareContract extends StoreFixture {

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPreparedBranchKeepsItsGroupsOverARestartUntilItsOutcome(boolean commit) {
        ConversationEndpoint source = stored(endpoint(), 1);
        ConversationEndpoint merelyLocked = stored(endpoint(), 1);
        ConversationEndpoint target = stored(endpoint(UUID.randomUUID(), SERVICE + 1, 5, CONTRACT), 0);
        StoreTransaction transaction = holding(source);
        transaction.lockGroup(merelyLocked.group(), Duration.ZERO);
        transaction.prepare(branch(1), changes(changes -> {
            changes.taken().add(Span.all(MessageBox.QUEUE, source.handle()));
            changes.put().add(put(target, message(0, MessageKind.APPLICATION, noise(600_000))));
        }));

        restart();

        assertThat(store.preparedBranches()).containsExactly(branch(1));
        assertThat(begin().claim(anyGroup())).isNull();
        assertThat(queued(target)).isEmpty();
        assertThat(store.finishPrepared(branch(1), commit)).isTrue();
        assertThat(store.finishPrepared(branch(1), commit)).isFalse();
        assertThat(read(merelyLocked).endpoint()).isEqualTo(merelyLocked);
        restart();
        assertThat(store.preparedBranches()).isEmpty();
        assertThat(queued(source)).hasSize(commit ? 0 : 1);
        assertThat(messages(MessageBox.QUEUE, target))
                .extracting(message -> Arrays.equals(message.content().body(), noise(600_000)))
                .isEqualTo(commit ? List.of(true) : List.of());
    }

    @Test
    void aYesVoteIsFinalThoughTheTargetHasGone() {
        ConversationEndpoint target = stored(endpoint(), 0);
        begin().prepare(branch(1), changes(changes -> changes.put().add(put(target, 0))));
        holding(target).commit(changes(changes -> changes.removed().add(target.handle())));

        assertThat(store.finishPrepared(branch(1), true)).isTrue();

        assertThat(begin().claim(anyGroup())).isNull();
    }

    @Test
    void aPreparedMessageFollowsItsTargetToAnotherGroup() {
        ConversationEndpoint target = stored(endpoint(), 0);
        ConversationEndpoint moved = with(target, UUID.randomUUID(), target.schedule());
        begin().prepare(branch(1), changes(changes -> changes.put().add(put(target, 0))));
        StoreTransaction mover = holding(target);
        mover.lockGroup(moved.group(), Duration.ZERO);
        mover.commit(changes(changes -> {
            changes.updated().add(moved);
            changes.moved().add(moved);
        }));

        store.finishPrepared(branch(1), true);

        await().until(() -> moved.equals(endpointOf(peek(transaction -> transaction.claim(anyGroup())))));
    }

    @Test
    void sendersNeverWaitForAPreparedReceiverEvenIfItEnds() {
        ConversationEndpoint target = stored(endpoint(), 1);
        holding(target).prepare(branch(1), changes(changes -> changes.removed().add(target.handle())));

        commit(changes(changes -> changes.put().add(put(target, 1))));
        assertThat(store.recordFailure(
                        List.of(new Delivered(new Span(MessageBox.QUEUE, target.handle(), 1, 1), 1)), 1, "why"))
                .hasSize(1);
        store.finishPrepared(branch(1), false);

        assertThat(queued(target)).containsExactly(0L, 1L);
    }

    @Test
    void aMessageThatCommitsLateIsNotAmongTheSettledOnes() {
        ConversationEndpoint target = stored(endpoint(), 0);
        begin().prepare(branch(1), changes(changes -> changes.put().add(put(target, 0))));
        stored(endpoint(), 1);
        ListingChanges before = listingChanges(ListingChanges.NO_VERSION);

        store.finishPrepared(branch(1), true);

        long arrival = messages(MessageBox.QUEUE, target).get(0).arrival();
        ListingChanges after = listingChanges(before.version());
        assertThat(arrival > before.settledArrival() || after.anywhere()).isTrue();
        await().until(() -> listingChanges(after.version()).settledArrival() >= arrival);
    }

    @Test
    void aBranchInDoubtDoesNotKeepLaterMessagesUnsettled() {
        ConversationEndpoint target = stored(endpoint(), 0);
        begin().prepare(branch(1), changes(changes -> changes.put().add(put(target, 0))));
        long later = messages(MessageBox.QUEUE, stored(endpoint(), 1)).get(0).arrival();
        ListingChanges before =
                await().until(() -> listingChanges(ListingChanges.NO_VERSION), seen -> seen.settledArrival() >= later);

        store.finishPrepared(branch(1), true);

        long arrival = messages(MessageBox.QUEUE, target).get(0).arrival();
        assertThat(arrival > before.settledArrival()
                        || listingChanges(before.version()).anywhere())
                .isTrue();
    }

    private ListingChanges listingChanges(long since) {
        return peek(transaction -> transaction.listingChanges(Set.of(SERVICE), since));
    }
}
