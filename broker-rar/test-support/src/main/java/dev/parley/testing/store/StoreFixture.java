package dev.parley.testing.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Span;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Claimed;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Opens a store for each test, and keeps track of its transactions. */
@Timeout(60)
public abstract class StoreFixture {

    protected Store store;
    protected final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<StoreTransaction> begun = new CopyOnWriteArrayList<>();

    /** Opens this test's store: an empty one the first time, and the same one after that. */
    protected abstract Store open();

    @BeforeEach
    protected void openStore() {
        store = open();
    }

    @AfterEach
    protected void closeStore() {
        begun.forEach(StoreTransaction::rollback);
        begun.clear();
        store.close();
    }

    @AfterEach
    protected void stopThreads() {
        threads.shutdownNow();
    }

    protected void restart() {
        closeStore();
        openStore();
    }

    protected StoreTransaction begin() {
        StoreTransaction transaction = store.begin();
        begun.add(transaction);
        return transaction;
    }

    protected void commit(Changes changes) {
        begin().commit(changes);
    }

    protected ConversationEndpoint stored(ConversationEndpoint endpoint, int messages) {
        commit(StoreSamples.adding(endpoint, messages));
        return endpoint;
    }

    protected StoreTransaction holding(ConversationEndpoint endpoint) {
        StoreTransaction transaction = begin();
        assertThat(transaction.tryLockDialog(endpoint.handle())).isInstanceOf(DialogLock.Locked.class);
        return transaction;
    }

    /** Runs a transaction that changes nothing. */
    protected <T> T peek(Function<StoreTransaction, T> read) {
        StoreTransaction transaction = begin();
        try {
            return read.apply(transaction);
        } finally {
            transaction.rollback();
        }
    }

    protected StoredDialog read(ConversationEndpoint endpoint) {
        return peek(transaction -> ((DialogLock.Locked) transaction.tryLockDialog(endpoint.handle())).dialog());
    }

    protected List<Message> messages(MessageBox box, ConversationEndpoint endpoint) {
        return peek(transaction -> transaction.messages(Span.all(box, endpoint.handle()), Budget.of(1000)));
    }

    protected List<Long> queued(ConversationEndpoint endpoint) {
        return messages(MessageBox.QUEUE, endpoint).stream()
                .map(Message::sequence)
                .toList();
    }

    protected static ConversationEndpoint endpointOf(Claimed claimed) {
        return claimed == null ? null : claimed.dialog().endpoint();
    }
}
