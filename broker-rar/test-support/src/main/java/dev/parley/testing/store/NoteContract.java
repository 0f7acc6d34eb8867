package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.noise;
import static dev.parley.testing.store.StoreSamples.put;
import static dev.parley.testing.store.StoreSamples.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.MessageKind;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Note;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Claimed;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What every store must do with notes, and with the messages that claims are not to find. */
public abstract class NoteContract extends StoreFixture {

    private static final Content VALUE = new Content(noise(300_000), noise(9));

    @Test
    void keepsEachKindOfNoteApartOverARestartUntilItIsReplacedOrRemoved() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        UUID group = endpoint.group();
        write(endpoint, Note.Kind.GROUP_STATE, VALUE);
        write(endpoint, Note.Kind.PARKED, VALUE);
        write(endpoint, Note.Kind.PARKED, Content.EMPTY);

        restart();

        assertThat(note(Note.Kind.GROUP_STATE, group)).contains(VALUE);
        assertThat(note(Note.Kind.PARKED, group)).contains(Content.EMPTY);
        assertThat(read(endpoint).parked()).isTrue();
        write(endpoint, Note.Kind.PARKED, null);
        assertThat(note(Note.Kind.PARKED, group)).isEmpty();
        assertThat(read(endpoint).parked()).isFalse();
        assertThat(note(Note.Kind.GROUP_STATE, group)).contains(VALUE);
    }

    @Test
    void aGroupsNotesGoWithItsLastEndpointAndOthersStay() {
        ConversationEndpoint first = stored(endpoint(), 0);
        UUID group = first.group();
        ConversationEndpoint last = stored(endpoint(group, SERVICE, 5, CONTRACT), 0);
        write(first, Note.Kind.GROUP_STATE, VALUE);
        write(first, Note.Kind.SKIPPED, VALUE);

        change(first, changes -> remove(changes, first));
        assertThat(note(Note.Kind.GROUP_STATE, group)).contains(VALUE);
        change(last, changes -> {
            remove(changes, last);
            changes.notes().add(new Note(Note.Kind.PARKED, group, VALUE));
        });

        assertThat(note(Note.Kind.GROUP_STATE, group)).isEmpty();
        assertThat(note(Note.Kind.PARKED, group))
                .as("written as the group went")
                .isEmpty();
        assertThat(note(Note.Kind.SKIPPED, group)).contains(VALUE);
    }

    @Test
    void aHiddenGroupIsFoundOnlyAfterAnArrivalAndThenFromItsFirstMessage() {
        ConversationEndpoint endpoint = stored(endpoint(), 2);
        ConversationEndpoint sibling = stored(endpoint(endpoint.group(), SERVICE, 5, CONTRACT), 1);

        change(endpoint, changes -> changes.hidden().add(endpoint.group()));
        restart();

        assertThat(claim()).isNull();
        assertThat(store.servicesWithMessages()).isEmpty();
        assertThat(queued(sibling)).containsExactly(0L);
        commit(changes(changes -> changes.put().add(put(endpoint, 2))));
        assertThat(claim().messages()).extracting(Message::sequence).containsExactly(0L, 1L, 2L);
    }

    @Test
    void aShownGroupHasItsOldPlaceAndNoFailures() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);
        ConversationEndpoint younger = stored(endpoint(), 1);
        store.recordFailure(List.of(new Delivered(Span.all(MessageBox.QUEUE, endpoint.handle()), 1)), 7, "cause");
        change(endpoint, changes -> changes.hidden().add(endpoint.group()));
        assertThat(endpointOf(claim())).isEqualTo(younger);

        change(endpoint, changes -> changes.shown().add(endpoint.group()));

        assertThat(endpointOf(claim())).isEqualTo(endpoint);
        assertThat(claim().messages().get(0).failures().count()).isZero();
    }

    @Test
    void anEndpointThatLeavesAHiddenGroupIsFoundAgain() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);
        change(endpoint, changes -> changes.hidden().add(endpoint.group()));
        ConversationEndpoint moved = with(endpoint, UUID.randomUUID(), endpoint.schedule());

        change(endpoint, changes -> changes.moved().add(moved));

        assertThat(endpointOf(claim())).isEqualTo(moved);
    }

    @Test
    void theEndOfADialogShowsInAParkedGroup() {
        ConversationEndpoint endpoint = stored(endpoint(), 1);
        commit(changes(changes -> changes.put().add(put(endpoint, message(1, MessageKind.END_DIALOG, new byte[0])))));
        write(endpoint, Note.Kind.PARKED, VALUE);

        change(endpoint, changes -> changes.hidden().add(endpoint.group()));

        assertThat(read(endpoint).closing()).isEqualTo(MessageKind.END_DIALOG);
    }

    @Test
    void retainedMessagesAreKeptWholeForNoClaimUntilTheirEndpointGoes() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        Message large = message(0, MessageKind.APPLICATION, VALUE.body());
        commit(changes(changes -> changes.put().addAll(List.of(put(endpoint, large), put(endpoint, 1)))));

        change(endpoint, changes -> {
            changes.retained().add(new Span(MessageBox.QUEUE, endpoint.handle(), 0, 0));
            changes.put().add(new Changes.Put(MessageBox.SENT, endpoint.handle(), large));
        });
        assertThat(claim().messages()).extracting(Message::sequence).containsExactly(1L);
        change(endpoint, changes -> changes.taken().add(Span.all(MessageBox.QUEUE, endpoint.handle())));
        restart();

        assertThat(claim()).isNull();
        assertThat(store.servicesWithMessages()).isEmpty();
        for (MessageBox box : List.of(MessageBox.RECEIVED, MessageBox.SENT)) {
            assertThat(messages(box, endpoint)).extracting(Message::content).containsExactly(large.content());
        }
        change(endpoint, changes -> remove(changes, endpoint));
        assertThat(MessageBox.values())
                .allSatisfy(box -> assertThat(messages(box, endpoint)).isEmpty());
    }

    private void change(ConversationEndpoint held, Consumer<Changes> edit) {
        holding(held).commit(changes(edit));
    }

    private void write(ConversationEndpoint held, Note.Kind kind, Content value) {
        change(held, changes -> changes.notes().add(new Note(kind, held.group(), value)));
    }

    private static void remove(Changes changes, ConversationEndpoint endpoint) {
        changes.removed().add(endpoint.handle());
        changes.vacated().add(endpoint.group());
    }

    private Optional<Content> note(Note.Kind kind, UUID id) {
        return peek(transaction -> transaction.note(kind, id));
    }

    private Claimed claim() {
        return peek(transaction -> transaction.claim(anyGroup()));
    }
}
