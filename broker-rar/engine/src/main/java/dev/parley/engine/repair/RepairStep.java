package dev.parley.engine.repair;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.transaction.Statements;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a bulk repair does to one message or group. */
interface RepairStep {

    /** The name of the service that gets or loses the message. */
    String service();

    /** The steps of one service that give the same name must stay in order. Null for a step that has no order. */
    @Nullable
    String group();

    /** How many messages or groups it stands for. */
    default long count() {
        return 1;
    }

    /** What can be told to stand in its way without a lock. */
    default Optional<Outcome.Left> obstacle(StoreTransaction store, Catalog catalog) {
        return Optional.empty();
    }

    /**
     * Takes its locks without waiting, checks that the message is still there, and repairs it.
     *
     * @throws BrokerException if a send is refused, which has changed nothing
     */
    Outcome apply(Statements statements);
}
