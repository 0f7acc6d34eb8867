package dev.parley.postgres;

import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.adding;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.farSideOf;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.put;
import static dev.parley.testing.store.StoreSamples.schedule;
import static dev.parley.testing.store.StoreSamples.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.postgres.script.Schema;
import dev.parley.postgres.statement.SingleMessageCommit;
import dev.parley.testing.PostgresServer;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SingleMessageCommitTest {

    private static final ConversationEndpoint OWN = endpoint();
    private static final ConversationEndpoint FAR = farSideOf(OWN, SERVICE + 1, DialogState.CONVERSING);
    private static final ConversationEndpoint ENDED =
            farSideOf(endpoint(), SERVICE + 1, DialogState.DISCONNECTED_OUTBOUND);
    private static final ConversationEndpoint.Counters HOPPED = new ConversationEndpoint.Counters(1, 1, 1);

    static Stream<Named<Changes>> hops() {
        Message end = message(0, MessageKind.END_DIALOG, new byte[0]);
        return Stream.of(
                named("receive and reply", hop(HOPPED, 0, put(FAR, 0))),
                named("receive", hop(new ConversationEndpoint.Counters(0, 0, 1), 0)),
                named("send", hop(new ConversationEndpoint.Counters(1, 1, 0), null, put(FAR, 0))),
                named("send an end", hop(HOPPED, 0, put(FAR, end))),
                named("send to one that has ended", hop(HOPPED, 0, put(ENDED, 0))),
                named("send to one that is gone", hop(HOPPED, 0, put(endpoint(), 0))));
    }

    static Stream<Named<Changes>> others() {
        Changes ending = hop(HOPPED, 0);
        ending.updated()
                .set(
                        0,
                        new ConversationEndpoint(
                                OWN.terms(), OWN.group(), DialogState.DISCONNECTED_INBOUND, HOPPED, OWN.schedule()));
        Changes timed = hop(HOPPED, 0);
        timed.updated().set(0, with(timed.updated().get(0), OWN.group(), schedule(5, ConversationEndpoint.NEVER)));
        Changes.Put held = new Changes.Put(
                MessageBox.TRANSMISSION, OWN.handle(), put(OWN, 0).message());
        return Stream.of(
                named("a new state", ending),
                named("a timer", timed),
                named("two replies", hop(HOPPED, 0, put(FAR, 0), put(FAR, 1))),
                named("a message that is held back", hop(HOPPED, 0, held)),
                named("a received timer", hop(ConversationEndpoint.Counters.ZERO, (int) Message.TIMER)),
                named("a received message that stays", hop(HOPPED, null)),
                named("anything more", general(hop(HOPPED, 0))));
    }

    @ParameterizedTest
    @MethodSource("hops")
    void aHopStoresWhatTheGeneralCallsStore(Changes changes) {
        assertThat(SingleMessageCommit.of(changes, handle -> OWN)).isPresent();

        assertThat(rowsAfter(changes)).containsExactlyElementsOf(rowsAfter(general(changes)));
    }

    @ParameterizedTest
    @MethodSource("others")
    void otherChangesAreNoHop(Changes changes) {
        assertThat(SingleMessageCommit.of(changes, handle -> OWN)).isEmpty();
    }

    private static Changes hop(ConversationEndpoint.Counters counters, Integer taken, Changes.Put... puts) {
        return changes(changes -> {
            changes.updated()
                    .add(new ConversationEndpoint(OWN.terms(), OWN.group(), OWN.state(), counters, OWN.schedule()));
            Stream.ofNullable(taken)
                    .forEach(number -> changes.taken().add(new Span(MessageBox.QUEUE, OWN.handle(), number, number)));
            changes.put().addAll(List.of(puts));
        });
    }

    /** The same with a change that does nothing. */
    private static Changes general(Changes hop) {
        return changes(changes -> {
            changes.updated().addAll(hop.updated());
            changes.taken().addAll(hop.taken());
            changes.put().addAll(hop.put());
            changes.hidden().add(UUID.randomUUID());
        });
    }

    private static List<String> rowsAfter(Changes changes) {
        Schema schema = new Schema(PostgresServer.newSchemaName());
        try (Store store = Stores.own(schema, Runnable::run)) {
            store.begin().commit(adding(OWN, 2));
            store.begin().commit(adding(FAR, 0));
            store.begin().commit(adding(ENDED, 0));
            StoreTransaction holder = store.begin();
            holder.tryLockDialog(OWN.handle());
            holder.commit(changes);
        }
        return Stream.of("endpoint", "message", "tally_entry")
                .flatMap(table ->
                        PostgresServer.common()
                                .query(schema.sql("SELECT t::text FROM parley." + table + " t ORDER BY 1"))
                                .stream())
                .toList();
    }
}
