package dev.parley.testing.store;

import static dev.parley.testing.store.StoreSamples.CONTRACT;
import static dev.parley.testing.store.StoreSamples.SERVICE;
import static dev.parley.testing.store.StoreSamples.changes;
import static dev.parley.testing.store.StoreSamples.endpoint;
import static dev.parley.testing.store.StoreSamples.message;
import static dev.parley.testing.store.StoreSamples.noise;
import static dev.parley.testing.store.StoreSamples.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.MessageKind;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.store.StoreViews.Filter;
import dev.parley.engine.store.StoreViews.Group;
import dev.parley.engine.store.StoreViews.Place;
import dev.parley.engine.store.StoreViews.Placed;
import dev.parley.engine.store.SweepTask;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.SetAsideRow;
import dev.parley.engine.table.Tables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every store must show in its views. */
public abstract class ViewContract extends StoreFixture {

    /** In the order of their bytes, which is not that of {@link UUID#compareTo}. */
    private static final List<UUID> IDS = List.of(new UUID(0, 0), new UUID(1, 1), new UUID(-1, -1));

    @Test
    void pagesThroughDialogsWhetherOrNotTheyAreLocked() {
        List<ConversationEndpoint> endpoints = inOrder(5, 0);
        holding(endpoints.get(1));

        List<StoredDialog> found = allPages(last -> store.views()
                .dialogs(
                        Filter.ALL,
                        last == null ? StoreViews.FIRST : last.endpoint().handle(),
                        2));

        assertThat(found).extracting(StoredDialog::endpoint).isEqualTo(endpoints);
    }

    @Test
    void stepsThroughWaitingDialogsByPriorityAndThenByGroup() {
        ConversationEndpoint low = stored(endpoint(new UUID(1, 1), SERVICE, 2, CONTRACT), 3);
        ConversationEndpoint second = stored(endpoint(new UUID(-1, 1), SERVICE, 7, CONTRACT), 3);
        ConversationEndpoint first = stored(endpoint(new UUID(2, 1), SERVICE, 7, CONTRACT), 1);
        ConversationEndpoint idle = stored(endpoint(new UUID(3, 1), SERVICE, 7, CONTRACT), 0);
        stored(endpoint(new UUID(4, 1), SERVICE + 1, 7, CONTRACT), 1);
        holding(second);
        StoreTransaction reads = begin();

        assertThat(reads.waitingAfter(SERVICE, 10, StoreViews.FIRST, 2))
                .extracting(StoredDialog::endpoint)
                .containsExactly(first, second);
        assertThat(reads.waitingAfter(SERVICE, 7, first.group(), 5))
                .extracting(StoredDialog::endpoint)
                .containsExactly(second, low);
        assertThat(reads.peek(second.handle()).map(StoredDialog::endpoint)).contains(second);
        assertThat(reads.peek(idle.terms().farHandle())).isEmpty();
    }

    @Test
    void filtersDialogsAndMessagesAlike() {
        ConversationEndpoint one = stored(endpoint(), 1);
        ConversationEndpoint sibling = stored(endpoint(one.group(), SERVICE, 5, CONTRACT), 1);
        ConversationEndpoint stranger = stored(endpoint(UUID.randomUUID(), SERVICE + 1, 5, CONTRACT), 1);

        assertShows(new Filter(one.handle(), null, Set.of()), one);
        assertShows(new Filter(null, one.group(), Set.of()), one, sibling);
        assertShows(new Filter(null, null, Set.of(SERVICE + 1, SERVICE + 2)), stranger);
        assertShows(new Filter(stranger.handle(), one.group(), Set.of()));
    }

    @Test
    void pagesThroughMessagesAcrossDialogsAndTheBoxesAskedFor() {
        List<Place> expected = new ArrayList<>();
        for (ConversationEndpoint endpoint : inOrder(3, 2)) {
            Message any = message(0, MessageKind.APPLICATION, noise(3));
            commit(changes(changes -> {
                changes.put().add(put(endpoint, message(Message.TIMER, MessageKind.TIMER, new byte[0])));
                changes.put().add(new Changes.Put(MessageBox.TRANSMISSION, endpoint.handle(), any));
                changes.put().add(new Changes.Put(MessageBox.SENT, endpoint.handle(), any));
            }));
            Stream.of(Message.TIMER, 0L, 1L)
                    .forEach(at -> expected.add(new Place(endpoint.handle(), MessageBox.QUEUE, at)));
            expected.add(new Place(endpoint.handle(), MessageBox.SENT, 0));
        }

        for (int size : List.of(1, 3, 100)) {
            List<Placed> found = allPages(last -> store.views()
                    .messages(
                            Filter.ALL,
                            Set.of(MessageBox.QUEUE, MessageBox.SENT),
                            last == null ? Place.START : last.place(),
                            Budget.of(size),
                            true));
            assertThat(found).extracting(Placed::place).isEqualTo(expected);
        }
    }

    @Test
    void findsRareMatchesAmongManyOthersWhereverTheyLie() {
        List<ConversationEndpoint> all = Stream.generate(StoreSamples::endpoint)
                .limit(400)
                .sorted(Comparator.comparing(endpoint -> endpoint.handle().toString()))
                .toList();
        List<ConversationEndpoint> rare = new ArrayList<>();
        List<Place> expected = new ArrayList<>();
        Changes changes = new Changes();
        for (int i = 0; i < all.size(); i++) {
            boolean wanted = i % 70 > 67;
            ConversationEndpoint endpoint = wanted ? ofNextService(all.get(i), i % 3) : all.get(i);
            MessageBox box = i % 3 == 0 ? MessageBox.SENT : MessageBox.QUEUE;
            changes.added().add(endpoint);
            changes.put().add(new Changes.Put(box, endpoint.handle(), message(0, MessageKind.APPLICATION, noise(1))));
            if (wanted) {
                rare.add(endpoint);
                expected.add(new Place(endpoint.handle(), box, 0));
            }
        }
        rare.stream().skip(4).limit(4).forEach(endpoint -> changes.hidden().add(endpoint.group()));
        commit(changes);
        Filter filter = new Filter(null, null, Set.of(SERVICE + 1, SERVICE + 2));

        for (int size : List.of(1, 3)) {
            List<Placed> messages = allPages(last -> store.views()
                    .messages(
                            filter,
                            Set.of(MessageBox.QUEUE, MessageBox.SENT),
                            last == null ? Place.START : last.place(),
                            Budget.of(size),
                            false));
            assertThat(messages).extracting(Placed::place).isEqualTo(expected);
            List<StoredDialog> dialogs = allPages(last -> store.views()
                    .dialogs(
                            filter,
                            last == null ? StoreViews.FIRST : last.endpoint().handle(),
                            size));
            assertThat(dialogs).extracting(StoredDialog::endpoint).isEqualTo(rare);
        }
        assertThat(store.views()
                        .messages(filter, Set.of(MessageBox.QUEUE, MessageBox.SENT), Place.START, Budget.of(7), false))
                .hasSize(7);
        assertThat(allPages((SweepTask.Item last) -> store.tasks(SweepTask.REVIEW, 2, last, 150)))
                .hasSize(400);
    }

    private static ConversationEndpoint ofNextService(ConversationEndpoint endpoint, long reviewedFor) {
        ConversationEndpoint.Terms was = endpoint.terms();
        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                was.handle(),
                was.farHandle(),
                was.conversation(),
                true,
                SERVICE + 1,
                "far",
                null,
                CONTRACT,
                5,
                ConversationEndpoint.NEVER,
                false);
        ConversationEndpoint.Schedule schedule = new ConversationEndpoint.Schedule(
                ConversationEndpoint.NEVER, ConversationEndpoint.NEVER, ConversationEndpoint.NEVER, reviewedFor);
        return new ConversationEndpoint(terms, endpoint.group(), endpoint.state(), endpoint.counters(), schedule);
    }

    @Test
    void bodiesCountAgainstTheBudgetOnlyIfTheyAreAskedFor() {
        ConversationEndpoint endpoint = stored(endpoint(), 0);
        byte[] body = noise(300_000);
        commit(changes(changes -> Stream.of(0, 1)
                .forEach(at -> changes.put().add(put(endpoint, message(at, MessageKind.APPLICATION, body))))));

        assertThat(queue(Filter.ALL, new Budget(9, 1), true))
                .extracting(placed -> placed.message().content().body())
                .containsExactly(body);
        assertThat(queue(Filter.ALL, new Budget(9, 1), false)).hasSize(2).allSatisfy(placed -> {
            assertThat(placed.size()).isEqualTo(body.length);
            assertThat(placed.message().content().body()).isEmpty();
        });
    }

    @Test
    void listsEachGroupOnceWhateverItsId() {
        IDS.forEach(group -> stored(endpoint(group, SERVICE, 5, CONTRACT), 0));
        stored(endpoint(IDS.get(1), SERVICE, 5, CONTRACT), 0);

        List<Group> found = allPages(last -> store.views().groups(last == null ? null : last.id(), 2));

        assertThat(found)
                .isEqualTo(IDS.stream().map(id -> new Group(id, SERVICE)).toList());
    }

    @Test
    void pagesThroughTheRowsOfOneTableWithinTheBudget() {
        List<SetAsideRow> rows = IDS.stream()
                .map(id -> StoreSamples.setAside(id, noise(90), noise(10)))
                .toList();
        commit(changes(changes -> rows.forEach(row -> changes.rows().add(RowChange.put(row)))));

        List<SetAsideRow> found = allPages(
                last -> store.views().rows(Tables.SET_ASIDE, last == null ? null : last.id(), new Budget(9, 1)));

        assertThat(found).usingRecursiveComparison().isEqualTo(rows);
        assertThat(store.views().rows(Tables.SET_ASIDE, null, new Budget(9, 200)))
                .hasSize(2);
        assertThat(store.views().rows(Tables.PARKED_GROUP, null, Budget.of(9))).isEmpty();
    }

    private void assertShows(Filter filter, ConversationEndpoint... endpoints) {
        assertThat(store.views().dialogs(filter, StoreViews.FIRST, 9))
                .extracting(StoredDialog::endpoint)
                .containsExactlyInAnyOrder(endpoints);
        assertThat(queue(filter, Budget.of(9), true))
                .extracting(placed -> placed.dialog().endpoint())
                .containsExactlyInAnyOrder(endpoints);
    }

    private List<Placed> queue(Filter filter, Budget budget, boolean bodies) {
        return store.views().messages(filter, Set.of(MessageBox.QUEUE), Place.START, budget, bodies);
    }

    private List<ConversationEndpoint> inOrder(int count, int messages) {
        return Stream.generate(() -> stored(endpoint(), messages))
                .limit(count)
                .sorted(Comparator.comparing(endpoint -> endpoint.handle().toString()))
                .toList();
    }

    /** Reads all pages. {@code after} is given the last row so far, or null at first. */
    private static <T> List<T> allPages(Function<T, List<T>> after) {
        List<T> rows = new ArrayList<>();
        for (List<T> page = after.apply(null); !page.isEmpty(); page = after.apply(rows.get(rows.size() - 1))) {
            assertThat(rows).doesNotContainAnyElementsOf(page);
            rows.addAll(page);
        }
        return rows;
    }
}
