package dev.parley.testing;

import java.util.function.BooleanSupplier;

/** The error of a heap that stays full: for as long as it does, code that describes this error runs out of memory too. */
public final class LastingShortage extends OutOfMemoryError {
    private static final long serialVersionUID = 1;

    private final transient BooleanSupplier full;

    public LastingShortage(BooleanSupplier full) {
        this.full = full;
    }

    @Override
    public String getMessage() {
        if (full.getAsBoolean()) {
            throw new LastingShortage(full);
        }
        return "Java heap space";
    }
}
