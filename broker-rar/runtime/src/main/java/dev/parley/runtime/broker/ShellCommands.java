package dev.parley.runtime.broker;

import dev.parley.engine.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Commands for an operator to paste into a POSIX shell, where parley-cli.jar is. */
public final class ShellCommands {

    private ShellCommands() {}

    /** One of parley-cli's commands, on the store that the options name. */
    public static String of(List<String> storeOptions, String command, String... arguments) {
        List<String> words = new ArrayList<>(List.of("java", "-jar", "parley-cli.jar", command));
        words.addAll(storeOptions);
        words.addAll(List.of(arguments));
        return words.stream().map(ShellCommands::quote).collect(Collectors.joining(" "));
    }

    /** The command that runs a statement on this store. */
    public static String running(String statement, Store store) {
        // A name in the statement may look like a script variable, $(x). So each "$(" gets its dollar from a variable,
        // whose value the script runner does not expand again.
        String script = statement.replace("$(", "$(dollar)(");
        return "printf %s " + quote(script) + " | "
                + (script.equals(statement)
                        ? of(store.commandLineOptions(), "run", "-")
                        : of(store.commandLineOptions(), "run", "--var", "dollar=$", "-"));
    }

    private static String quote(String word) {
        return word.matches("[\\w./:,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
