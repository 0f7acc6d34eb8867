package dev.parley.admin.option;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The Error that the far side gets when an operator ends a dialog. */
public final class ErrorOptions {

    @Option(
            names = "--error",
            paramLabel = "CODE",
            description = "The code of the Error for the far side. Default: 50000.")
    private @Nullable Integer code;

    @Option(names = "--description", paramLabel = "TEXT", description = "The description of that Error.")
    private @Nullable String description;

    public boolean isGiven() {
        return code != null || description != null;
    }

    public int code() {
        return code == null ? 50_000 : code;
    }

    public String description() {
        return description == null ? "An operator has ended the dialog." : description;
    }
}
