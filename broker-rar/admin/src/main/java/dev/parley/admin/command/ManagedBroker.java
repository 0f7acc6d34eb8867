package dev.parley.admin.command;

import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.terminal.Terminal;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.inspect.BrokerInspector;
import dev.parley.runtime.broker.BrokerParts;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.session.SessionOutput;
import java.nio.file.Path;
import java.util.function.BiFunction;

/** What commands can do with an open broker. No other command class sees the engine. Thread-safe. */
public final class ManagedBroker {
    private final Engine engine;

    public ManagedBroker(Engine engine) {
        this.engine = engine;
    }

    public BrokerInspector inspector() {
        return engine.inspector();
    }

    public BrokerRepairs repairs() {
        return engine.repairs();
    }

    BrokerRepairs repairsBy(Terminal terminal) {
        return repairs().by("user " + terminal.environment().user() + " on the command line");
    }

    int maxBodySize() {
        return engine.limits().maxBodySize();
    }

    ScriptSession openSession(SessionOutput output) {
        return ScriptSession.open(ScriptBroker.of(engine), BrokerParts.scriptWaits(engine), output);
    }

    /** Stores what {@code edit} makes of the definitions. It is called again if another change gets in first. */
    Definitions changeDefinitions(BiFunction<Definitions, DefinitionContext, Definitions> edit) {
        ScriptBroker broker = ScriptBroker.of(engine);
        return broker.catalogs()
                .change(current -> edit.apply(current, broker.newDefinitionContext()))
                .definitions();
    }

    /** Does the background work that is due, since no server may be running that would do it. */
    void finishDueWork() {
        engine.sweeper().finish();
    }

    /** Writes a snapshot of the store to a new file, while transactions go on. */
    void backUp(Path file) {
        engine.store().backUp(file);
    }
}
