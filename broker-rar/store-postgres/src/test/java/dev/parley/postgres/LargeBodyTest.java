package dev.parley.postgres;

import static dev.parley.testing.store.StoreSamples.anyGroup;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.noise;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.MessageKind;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.SetAsideRow;
import dev.parley.engine.table.Tables;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.script.Scripts;
import dev.parley.testing.Heap;
import dev.parley.testing.PostgresServer;
import dev.parley.testing.store.StoreFixture;
import dev.parley.testing.store.StoreSamples;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LargeBodyTest extends StoreFixture {

    private final Schema schema = new Schema(PostgresServer.newSchemaName());

    @Override
    protected Store open() {
        return Stores.own(schema, threads);
    }

    @Test
    void aBodyOfMoreThanOneSliceComesBackWholeFromEveryRead() {
        assertEveryReadGives(noise(32 * Scripts.SLICE + 1));
    }

    @Test
    void aLargeBodyIsWrittenWithNoCopy() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        Message large = message(0, MessageKind.APPLICATION, noise(12 << 20));

        assertThat(Heap.allocatedBy(() ->
                        commit(changes(changes -> changes.put().add(put(endpoint, large))))))
                .isLessThan(4 << 20);
    }

    /** The first release stored such bodies. Needs a heap of 5 GiB. */
    @Test
    @Tag("stress")
    @Timeout(600)
    void soDoesOneThatIsTooLargeForARow() {
        assertEveryReadGives(noise(600 << 20));
    }

    private void assertEveryReadGives(byte[] body) {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        UUID skipped = UUID.randomUUID();
        commit(changes(changes -> changes.put()
                .addAll(List.of(put(endpoint, message(0, MessageKind.APPLICATION, body)), put(endpoint, 1)))));

        assertOnly(body, peek(transaction -> transaction.claim(anyGroup())).messages());
        assertOnly(body, messages(MessageBox.QUEUE, endpoint));
        assertOnly(
                body,
                store
                        .views()
                        .messages(
                                StoreViews.Filter.ALL,
                                Set.of(MessageBox.QUEUE),
                                StoreViews.Place.START,
                                Budget.of(9),
                                true)
                        .stream()
                        .map(StoreViews.Placed::message)
                        .toList());

        commit(changes(
                changes -> changes.rows().add(RowChange.put(StoreSamples.setAside(skipped, body, new byte[1])))));
        assertSame(
                body,
                contentOf(peek(transaction -> transaction.row(Tables.SET_ASIDE, skipped))
                        .orElseThrow()));
        assertSame(
                body,
                contentOf(
                        store.views().rows(Tables.SET_ASIDE, null, Budget.of(9)).get(0)));
    }

    /** It uses up the budget, so the message behind it is left. */
    private static void assertOnly(byte[] body, List<Message> read) {
        assertThat(read).hasSize(1);
        assertSame(body, read.get(0).content());
    }

    private static void assertSame(byte[] body, Content read) {
        assertThat(Arrays.mismatch(body, read.body()))
                .as("the first byte that differs")
                .isEqualTo(-1);
    }

    private static Content contentOf(SetAsideRow row) {
        return new Content(row.body(), row.envelope());
    }
}
