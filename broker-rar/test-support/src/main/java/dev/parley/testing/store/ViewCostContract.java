package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.MessageKind;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreViews;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A page of one service's messages costs the same whatever lies before or behind them. */
public abstract class ViewCostContract extends StoreFixture {
    private static final int MANY = 4_000;
    private static final int SMALL_PAGE = 5;
    private static final int LARGE_PAGE = 1_000;

    /** What the store reads for {@link #page}, in a unit of its own of which {@link #allowance} is a little. */
    protected abstract long costOfPage(int service, int size) throws Exception;

    protected abstract long allowance();

    protected List<StoreViews.Placed> page(int service, int size) {
        StoreViews.Filter filter = new StoreViews.Filter(null, null, Set.of(service));
        return store.views().messages(filter, Set.of(MessageBox.QUEUE), StoreViews.Place.START, Budget.of(size), false);
    }

    @Test
    protected void aPageIsNoDearerBesideOtherMessages() throws Exception {
        int empty = SERVICE + 1;
        List<ConversationEndpoint> others = inOrder(SERVICE + 2, MANY);
        // All of these lie behind the first half of the others.
        UUID middle = others.get(MANY / 2).handle();
        List<ConversationEndpoint> own = inOrder(SERVICE, 2 * MANY).stream()
                .filter(endpoint -> endpoint.handle().toString().compareTo(middle.toString()) > 0)
                .toList();
        store(own.subList(0, 40 * SMALL_PAGE));
        long ofEmpty = costOfPage(empty, LARGE_PAGE);
        long ofOwn = costOfPage(SERVICE, SMALL_PAGE);

        store(others);
        store(own.subList(40 * SMALL_PAGE, own.size()));
        commit(changes(changes -> {
            for (int service = SERVICE + 3; service < SERVICE + MANY; service++) {
                changes.posted().add(post(Handles.plain(UUID.randomUUID()), service));
            }
        }));

        assertThat(costOfPage(empty, LARGE_PAGE)).as("of an empty queue").isLessThan(ofEmpty + allowance());
        assertThat(costOfPage(SERVICE, SMALL_PAGE)).as("of a long queue").isLessThan(ofOwn + allowance());
        assertThat(page(SERVICE, SMALL_PAGE))
                .extracting(placed -> placed.dialog().endpoint())
                .isEqualTo(own.subList(0, SMALL_PAGE));
    }

    @Test
    protected void aPlainMessageDoesNotOvertakeADialogThatLiesBehindIdleOnes() {
        List<ConversationEndpoint> dialogs = inOrder(SERVICE, 100);
        commit(changes(changes -> changes.added().addAll(dialogs.subList(0, 97))));
        store(dialogs.subList(97, 100));
        commit(changes(changes -> changes.posted().add(post(Handles.plain(new UUID(-1, -1)), SERVICE))));

        assertThat(page(SERVICE, 2))
                .extracting(placed -> placed.dialog().endpoint())
                .isEqualTo(dialogs.subList(97, 99));
    }

    private static List<ConversationEndpoint> inOrder(int service, int count) {
        return Stream.generate(() -> endpoint(UUID.randomUUID(), service, 5, CONTRACT))
                .limit(count)
                .sorted(Comparator.comparing(endpoint -> endpoint.handle().toString()))
                .toList();
    }

    private void store(List<ConversationEndpoint> endpoints) {
        commit(changes(changes -> endpoints.forEach(endpoint -> {
            changes.added().add(endpoint);
            changes.put().add(put(endpoint, 0));
        })));
    }

    private static Changes.Post post(UUID handle, int service) {
        long never = ConversationEndpoint.NEVER;
        return new Changes.Post(
                new PlainMessage(handle, handle, service, "origin", 5, never, never, 0),
                message(0, MessageKind.APPLICATION, new byte[1]));
    }
}
