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
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.mailbox.MailboxRows;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Delivered;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.StoredMailboxes;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What every store must do with the rows of its tables, and with the messages that claims are not to find. */
public abstract class RowContract extends StoreFixture {

    private static final Content VALUE = new Content(noise(300_000), noise(9));

    @Test
    void keepsEachTablesRowOverARestartUntilItIsReplacedOrRemoved() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        UUID group = endpoint.group();
        for (boolean sparse : List.of(false, true)) {
            List<Row> rows = Tables.ALL.stream()
                    .map(table -> sample(table, group, sparse))
                    .toList();
            change(endpoint, changes -> rows.forEach(row -> changes.rows().add(RowChange.put(row))));
            restart();
            // A recursive comparison would take seconds for each large array.
            assertThat(rows)
                    .allSatisfy(row -> assertThat(Tables.of(row)
                                    .valuesOf(row(Tables.of(row), group).orElseThrow())
                                    .toArray())
                            .isEqualTo(Tables.of(row).valuesOf(row).toArray()));
        }
        assertThat(read(endpoint).parked()).isTrue();

        change(endpoint, changes -> changes.rows().add(RowChange.delete(Tables.PARKED_GROUP, group)));

        assertThat(Tables.ALL).filteredOn(table -> row(table, group).isEmpty()).containsExactly(Tables.PARKED_GROUP);
        assertThat(read(endpoint).parked()).isFalse();
    }

    @Test
    void aGroupsRowsGoWithItsLastEndpointAndOthersStay() {
        ConversationEndpoint first = stored(endpoint(), 0);
        UUID group = first.group();
        ConversationEndpoint last = stored(endpoint(group, SERVICE, 5, CONTRACT), 0);
        write(first, Tables.GROUP_STATE);
        write(first, Tables.NOTIFICATION_STATE);
        write(first, Tables.SET_ASIDE);

        change(first, changes -> remove(changes, first));
        assertThat(row(Tables.GROUP_STATE, group)).isPresent();

        change(last, changes -> {
            remove(changes, last);
            changes.rows().add(RowChange.put(sample(Tables.PARKED_GROUP, group, false)));
        });
        assertThat(row(Tables.GROUP_STATE, group)).isEmpty();
        assertThat(row(Tables.NOTIFICATION_STATE, group)).isEmpty();
        assertThat(row(Tables.PARKED_GROUP, group))
                .as("written as the group went")
                .isEmpty();
        assertThat(row(Tables.SET_ASIDE, group)).isPresent();
    }

    @Test
    void mailboxesChangeOneVersionAtATimeAndComeBackExactly() {
        Mailbox mailbox = new Mailbox(
                Mailbox.FIRST_ID + 1,
                "durable:%0041\0\uD800:😀",
                new Mailbox.Subscription("news\0", "a LIKE '%$1\\'", "", true),
                true,
                Set.of(UUID.randomUUID()),
                7);
        List<RowChange> adding =
                MailboxRows.of(mailbox).stream().map(RowChange::put).toList();
        StoredMailboxes before = store.mailboxes();
        long definitions = store.catalog().version();

        assertThat(store.changeMailboxes(before, adding)).isTrue();
        assertThat(store.changeMailboxes(
                        before,
                        List.of(RowChange.delete(Tables.MAILBOX, adding.get(0).id()))))
                .isFalse();
        restart();

        assertThat(store.mailboxes().index().all()).containsExactly(mailbox);
        assertThat(store.catalog().version()).isEqualTo(definitions);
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
        write(endpoint, Tables.PARKED_GROUP);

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

    private void write(ConversationEndpoint held, Table<?> table) {
        change(held, changes -> changes.rows().add(RowChange.put(sample(table, held.group(), false))));
    }

    /** Each column has a value of its own. A sparse row has null wherever its record allows that. */
    private static Row sample(Table<?> table, UUID id, boolean sparse) {
        List<Object> values = new ArrayList<>(List.of(id));
        for (int place = 1; place < table.columns().size(); place++) {
            RecordComponent component = table.rowType().getRecordComponents()[place];
            Object value = switch (table.columns().get(place).type()) {
                case ID -> new UUID(place, -1);
                case TEXT ->
                    component.getType().isEnum()
                            ? component.getType().getEnumConstants()[1].toString()
                            : "é€ " + place;
                case INTEGER -> sparse ? 0 : -place;
                case LONG -> sparse ? 0L : Long.MIN_VALUE + place;
                case FLAG -> sparse == (place % 2 == 0);
                case BYTES -> sparse ? new byte[0] : noise(300_000 + place);
            };
            values.add(sparse && component.getAnnotatedType().isAnnotationPresent(Nullable.class) ? null : value);
        }
        return table.rowOf(values);
    }

    private static void remove(Changes changes, ConversationEndpoint endpoint) {
        changes.removed().add(endpoint.handle());
        changes.vacated().add(endpoint.group());
    }

    private <T extends Row> Optional<T> row(Table<T> table, UUID id) {
        return peek(transaction -> transaction.row(table, id));
    }

    private Claimed claim() {
        return peek(transaction -> transaction.claim(anyGroup()));
    }
}
