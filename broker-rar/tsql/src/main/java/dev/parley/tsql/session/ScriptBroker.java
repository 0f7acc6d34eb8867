package dev.parley.tsql.session;

import dev.parley.admin.BrokerRepairs;
import dev.parley.engine.Engine;
import dev.parley.engine.monitor.QueueReadership;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.sweep.Sweeper;
import dev.parley.engine.transaction.Transactions;
import dev.parley.engine.vault.Vault;
import dev.parley.engine.view.Views;
import dev.parley.tsql.definition.DefinitionContext;
import java.time.InstantSource;
import java.util.UUID;
import java.util.function.Supplier;

/** The parts of a broker that scripts work with. Thread-safe. */
public record ScriptBroker(
        Catalogs catalogs,
        Transactions transactions,
        Views views,
        BrokerRepairs repairs,
        Vault vault,
        Sweeper sweeper,
        QueueReadership readership,
        InstantSource clock,
        Supplier<UUID> ids) {

    public static ScriptBroker of(Engine engine) {
        return new ScriptBroker(
                engine.catalogs(),
                engine.transactions(),
                engine.views(),
                engine.repairs(),
                engine.vault(),
                engine.sweeper(),
                engine.readership(),
                engine.clock(),
                engine.ids());
    }

    /** A context for one run of some definitions, which starts now. */
    public DefinitionContext newDefinitionContext() {
        return new DefinitionContext(clock.millis(), vault);
    }
}
