package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Checks that a claim's cost does not grow with the backlog. It counts pages read, so the result does not depend on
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

    private void addDialogs(Supplier<UUID> group) {
        commit(changes(changes -> Stream.generate(() -> endpoint(group.get(), SERVICE, 5, CONTRACT))
                .limit(MANY)
                .forEach(endpoint -> {
                    changes.added().add(endpoint);
                    changes.put().add(put(endpoint, 0));
                })));
    }
}
