package dev.parley.tsql;

import dev.parley.BrokerException;
import java.util.function.Supplier;
import org.antlr.v4.runtime.Token;

/** A place in a script. Lines and columns count from 1. */
record Position(String file, int line, int column) {

    static final int SYNTAX = 102;
    static final int NOT_SUPPORTED = 40100;
    static final int CONFLICT = 40101;

    static Position of(Token token) {
        return new Position(token.getInputStream().getSourceName(), token.getLine(), token.getCharPositionInLine() + 1);
    }

    BrokerException error(int errorNumber, String message) {
        return new BrokerException(errorNumber, this + ": " + message);
    }

    /** Gives this position to a refusal that has no more exact one. */
    <T> T get(Supplier<T> step) {
        try {
            return step.get();
        } catch (BrokerException e) {
            if (String.valueOf(e.getMessage()).startsWith(file + ":")) {
                throw e;
            }
            throw new BrokerException(e.errorNumber(), this + ": " + e.getMessage(), e.getCause());
        }
    }

    void run(Runnable step) {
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
