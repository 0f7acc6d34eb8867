package dev.parley.tsql.syntax;

import dev.parley.BrokerException;
import java.util.function.Supplier;

/** A place in a script. Lines and columns count from 1. */
public record ScriptPosition(String file, int line, int column) {

    public ScriptError error(int errorNumber, String text) {
        return new ScriptError(this, new BrokerException(errorNumber, text));
    }

    /** Runs a step, and gives this position to an error from it that has none yet. */
    public <T> T get(Supplier<T> step) {
        try {
            return step.get();
        } catch (ScriptError e) {
            throw e;
        } catch (BrokerException e) {
            throw new ScriptError(this, e);
        }
    }

    public void run(Runnable step) {
        get(() -> {
            step.run();
            return this;
        });
    }

    @Override
    public String toString() {
        return file + ":" + line + ":" + column;
    }
}
