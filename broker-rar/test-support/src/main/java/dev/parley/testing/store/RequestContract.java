package dev.parley.testing.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.format.CatalogFormat;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.model.Handles;
import dev.parley.engine.projection.CatalogProjector;
import dev.parley.engine.sql.DialogRequest;
import dev.parley.engine.sql.PostRequest;
import dev.parley.engine.sql.RequestReader;
import dev.parley.engine.sql.RequestStore;
import dev.parley.engine.sql.RequestedDialog;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoredCatalog;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a store with SQL functions must do with their requests. */
public abstract class RequestContract extends StoreFixture {

    private static final RequestReader.Limit ALL = RequestReader.Limit.NONE;
    private static final String BEGIN = "SELECT parley.begin_dialog('A', 'B')";

    /** Runs a query in a transaction of its own, and returns its first column. */
    protected abstract List<String> sql(String query);

    @BeforeEach
    protected void define() {
        Draft draft = new Draft(Definitions.BUILT_IN);
        draft.createQueue(QualifiedName.parse("Q"));
        Queue queue = draft.queues().get(QualifiedName.parse("Q"));
        Stream.of("A", "B")
                .forEach(name -> draft.createService(
                        name, queue, List.of(draft.contracts().get("DEFAULT"))));
        Definitions defined = draft.finish(Definitions.BUILT_IN.declared());
        store.replaceCatalog(new StoredCatalog(1, CatalogFormat.write(defined)), () -> CatalogProjector.of(defined));
    }

    @Test
    protected void oneTransactionAtATimeHasAServicesPostsAndNoCallerWaitsForIt() {
        sql(
                "SELECT parley.post(service, n::text) FROM generate_series(1, 2) n, unnest(ARRAY['A', 'B']) service ORDER BY n");
        StoreTransaction holder = begin();

        assertThat(texts(reader(holder).posts("A", ALL))).containsExactly("1", "2");
        sql("SELECT parley.post('A', '3')");
        assertThat(posts("A", ALL)).isEmpty();
        assertThat(posts("B", ALL)).containsExactly("1", "2");
        holder.rollback();
        assertThat(posts("A", ALL)).containsExactly("1", "2", "3");
    }

    @Test
    protected void aReadKeepsToItsLimitButReturnsAtLeastOneRequest() {
        sql("SELECT parley.post('A', repeat(n::text, 4)) FROM generate_series(1, 4) n");

        assertThat(posts("A", new RequestReader.Limit(3, 100))).containsExactly("1111", "2222", "3333");
        assertThat(posts("A", new RequestReader.Limit(100, 8))).containsExactly("1111", "2222");
        assertThat(posts("A", new RequestReader.Limit(100, 1))).containsExactly("1111");
    }

    @Test
    protected void aCommitDeletesWhatItHasAppliedAndFailsIfThatHasGone() {
        sql("SELECT parley.post('A', n::text) FROM generate_series(1, 2) n");
        UUID handle = UUID.fromString(sql(BEGIN).get(0));
        Changes post = new Changes();
        post.postsApplied()
                .add(peek(transaction -> reader(transaction).posts("A", ALL)).get(0));
        Changes begun = new Changes();
        begun.requestsApplied().addAll(peek(transaction -> reader(transaction).ofDialog(handle, ALL)));
        assertThat(requests().waiting().count()).isEqualTo(3);

        for (Changes changes : List.of(post, begun)) {
            commit(changes);
            assertThatThrownBy(() -> commit(changes)).isInstanceOf(BrokerException.class);
        }

        assertThat(posts("A", ALL)).containsExactly("2");
        assertThat(requests().waiting().count()).isEqualTo(1);
    }

    @Test
    protected void aDialogsRequestsComeInTheOrderOfTheCalls() {
        UUID group = UUID.randomUUID();
        UUID handle = UUID.fromString(sql("SELECT parley.begin_dialog('A', 'B', related_group => '" + group + "')")
                .get(0));
        sql("SELECT parley.send('%1$s', 'DEFAULT', 'one'), parley.end_conversation('%1$s', 5, 'no')".formatted(handle));
        StoreTransaction transaction = begin();

        assertThat(transaction.tryLockDialogUnlessRequested(handle))
                .isEqualTo(new DialogLock.Requested(new RequestedDialog(handle, group, true)));
        List<DialogRequest> found = reader(transaction).ofDialog(handle, ALL);
        assertThat(found)
                .extracting(request -> request.action().getClass().getSimpleName())
                .containsExactly("Begin", "Send", "End");
        assertThat(found.get(2).action()).isEqualTo(new DialogRequest.End(new DialogError(5, "no")));
        assertThat(Handles.of(found.get(0).side().conversation(), true)).isEqualTo(handle);
        assertThat(Handles.areSafeFor(found.get(0).side().conversation())).isTrue();
        assertThat(reader(transaction).allFit(handle, new RequestReader.Limit(3, 100)))
                .isTrue();
        assertThat(reader(transaction).allFit(handle, new RequestReader.Limit(2, 100)))
                .isFalse();
        assertThat(reader(transaction).ownAfter(handle, 0))
                .as("another transaction has made them")
                .isEmpty();
    }

    @Test
    protected void thePagesComeBackToADialogThatIsLeftWhileNewOnesKeepComing() {
        List<String> left = sql(BEGIN + " FROM generate_series(1, 3)");
        List<String> listed = new ArrayList<>();
        for (int page = 0; page < 4; page++) {
            requests()
                    .next(2)
                    .dialogs()
                    .forEach(dialog -> listed.add(dialog.handle().toString()));
            sql(BEGIN + " FROM generate_series(1, 2)");
        }

        assertThat(left)
                .allSatisfy(
                        handle -> assertThat(listed).filteredOn(handle::equals).hasSize(2));
    }

    private RequestStore requests() {
        return store.requests().orElseThrow();
    }

    private List<String> posts(String service, RequestReader.Limit limit) {
        return texts(peek(transaction -> reader(transaction).posts(service, limit)));
    }

    private static RequestReader reader(StoreTransaction transaction) {
        return transaction.requests().orElseThrow();
    }

    private static List<String> texts(List<PostRequest> posts) {
        return posts.stream()
                .map(request -> new String(request.post().message().body(), UTF_8))
                .toList();
    }
}
