package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.MessageKind;
import dev.parley.engine.model.Removal;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.Store;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.Tables;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that the ledger can fail: each test plants a fault between the engine and its store. */
class LedgerTest {
    private static final int MOST_SEEDS = 20;

    @TempDir
    Path directory;

    @Test
    void catchesAJmsMessageThatIsNeverStored() {
        assertCaught(
                "is lost",
                changes -> changes.posted()
                        .removeIf(post -> post.message().kind() == MessageKind.APPLICATION
                                && changes.counted().isEmpty()));
    }

    @Test
    void catchesAMessageThatIsCountedAsSetAsideAndNotKept() {
        assertCaught(
                "is lost|has counted|is not among",
                changes -> changes.rows().removeIf(change -> change.table() == Tables.SET_ASIDE));
    }

    @Test
    void catchesARemovalThatIsNotCounted() {
        assertCaught("has counted", changes -> {
            changes.destroyed().forEach(destroyed -> changes.taken().add(destroyed.span()));
            changes.destroyed().clear();
        });
    }

    @Test
    void catchesARemovalThatIsCountedForAWrongReason() {
        assertCaught(
                "has counted",
                changes -> changes.destroyed()
                        .replaceAll(destroyed -> new Changes.Destroy(destroyed.span(), Removal.ENDED)));
    }

    private void assertCaught(String complaint, Consumer<Changes> fault) {
        assertThatThrownBy(() -> {
                    for (int seed = 0; seed < MOST_SEEDS; seed++) {
                        try (Simulation simulation = new Simulation(
                                seed, directory.resolve("run" + seed), store -> faulty(Store.class, store, fault))) {
                            simulation.run();
                        }
                    }
                })
                .isInstanceOf(Discrepancy.class)
                .hasMessageMatching(".*(" + complaint + ").*");
    }

    /** Lets the fault alter all changes that are given to the store or to one of its transactions. */
    private static <T> T faulty(Class<T> type, T real, Consumer<Changes> fault) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    Stream.ofNullable(arguments)
                            .flatMap(Stream::of)
                            .filter(Changes.class::isInstance)
                            .forEach(changes -> fault.accept((Changes) changes));
                    try {
                        Object result = method.invoke(real, arguments);
                        return result instanceof StoreTransaction transaction
                                ? faulty(StoreTransaction.class, transaction, fault)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
