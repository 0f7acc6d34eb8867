package dev.parley.engine;

import dev.parley.engine.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Commands for an operator to paste into a POSIX shell, where parley-cli.jar is. */
public final class ShellCommands {

    private ShellCommands() {}

    /** The command that runs a statement on this store. */
    public static String running(String statement, Store store) {
        List<String> words = new ArrayList<>(List.of("java", "-jar", "parley-cli.jar", "run"));
        words.addAll(store.commandLineOptions());
        // A name may look like a script variable. A variable's value is not searched for more.
        String script = statement.replace("$(", "$(dollar)(");
        if (!script.equals(statement)) {
            words.addAll(List.of("--var", "dollar=$"));
        }
        words.add("-");
        return "printf %s " + quote(script) + " | "
                + words.stream().map(ShellCommands::quote).collect(Collectors.joining(" "));
    }

    private static String quote(String word) {
        return word.matches("[\\w./:,-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
