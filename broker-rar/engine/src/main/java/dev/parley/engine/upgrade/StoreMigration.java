package dev.parley.engine.upgrade;

import dev.parley.BrokerException;
import java.util.function.Consumer;

/** The migration of a store that exists, apart from any broker. A broker does the same as it opens the store. */
public interface StoreMigration extends AutoCloseable {

    /** Changes nothing. */
    MigrationPlan plan();

    /**
     * Takes all the steps of the plan, or none.
     *
     * @throws BrokerException if it would have to wait
     */
    void run(Consumer<String> progress);

    @Override
    void close();
}
