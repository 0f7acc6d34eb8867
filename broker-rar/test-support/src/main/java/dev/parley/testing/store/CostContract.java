package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.listing.Listing;
import dev.parley.engine.listing.Lookup;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.message.Envelope;
import dev.parley.engine.message.HeaderKeys;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Offer;
import dev.parley.engine.xml.BodyEncoding;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks that the cost of a claim or a lookup does not grow with the backlog. It counts pages read, so the result does not depend on
 * timing.
 */
public abstract class CostContract extends StoreFixture {
    private static final int MANY = 10_000;

    /**
     * The extra pages that are allowed: the B-trees get deeper, and a search reads some dialogs of a locked group
     * before it skips the rest.
     */
    private static final int ALLOWANCE = 100;

    /** The pages that a claim of {@link StoreSamples#anyGroup()} reads while another transaction holds this dialog. */
    protected abstract long pagesToClaimBeside(ConversationEndpoint held) throws Exception;

    /** The pages that {@link #lookUp} reads. */
    protected abstract long pagesToLookUp(Lookup lookup) throws Exception;

    @Test
    protected void takingTheNextGroupIsNoDearerBehindABacklog() throws Exception {
        ConversationEndpoint held = stored(endpoint(), 100);
        ConversationEndpoint first = stored(endpoint(), 1);
        long nearEmpty = pagesToClaimBeside(held);
        holding(first).commit(changes(changes -> changes.taken().add(Span.all(MessageBox.QUEUE, first.handle()))));

        commit(changes(changes ->
                IntStream.range(100, MANY).forEach(sequence -> changes.put().add(put(held, sequence)))));
        addDialogs(held::group);
        stored(endpoint(), 1);
        assertThat(pagesToClaimBeside(held)).as("behind a locked group").isLessThan(nearEmpty + ALLOWANCE);

        addDialogs(UUID::randomUUID);
        assertThat(pagesToClaimBeside(held)).as("among many groups").isLessThan(nearEmpty + ALLOWANCE);
    }

    @Test
    protected void aLookupIsNoDearerBehindABacklog() throws Exception {
        ConversationEndpoint wanted = stored(endpoint(), 0);
        Lookup byCorrelation = HeaderKeys.lookUp(Set.of("wanted"), Set.of());
        Lookup byAny = HeaderKeys.lookUp(Set.of("none"), Set.of("wanted", HeaderKeys.idOf(wanted.handle(), 0)));
        ConversationEndpoint other = stored(endpoint(), 0);
        commit(changes(changes -> IntStream.range(0, MANY)
                .forEach(sequence -> changes.put().add(withIds(other, sequence, "other " + sequence)))));
        commit(changes(changes -> changes.put().add(withIds(wanted, 0, "wanted"))));

        for (Lookup lookup : List.of(byCorrelation, byAny)) {
            assertThat(lookUp(lookup)).extracting(Offer::group).containsExactly(wanted.group());
            assertThat(pagesToLookUp(lookup)).isLessThan(ALLOWANCE);
        }
    }

    protected List<Offer> lookUp(Lookup lookup) {
        Listing listing = new Listing(Set.of(SERVICE), Set.of(), false, lookup);
        return peek(transaction -> transaction.offers(listing, List.of(RankRange.ALL), 8, group -> false));
    }

    private static Changes.Put withIds(ConversationEndpoint to, int sequence, String id) {
        Envelope envelope =
                new Envelope(BodyEncoding.BYTES, Map.of(HeaderKeys.CORRELATION_ID, id, HeaderKeys.MESSAGE_ID, id));
        return put(to, put(to, sequence).message().with(envelope.around(new byte[100])));
    }

    private void addDialogs(Supplier<UUID> group) {
        commit(changes(changes -> Stream.generate(() -> endpoint(group.get(), SERVICE, 5, CONTRACT))
                .limit(MANY)
                .forEach(endpoint -> {
                    changes.added().add(endpoint);
                    changes.put().add(put(endpoint, 0));
                })));
    }
}
