package dev.parley.admin.socket;

import dev.parley.BrokerException;
import dev.parley.admin.terminal.ClientEnvironment;
import dev.parley.admin.terminal.ScriptFiles;
import dev.parley.tsql.syntax.BatchSplitter;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Limits what a broker can read through the command line to the scripts that the command names, and the variables that
 * those use. The command line may run as root, and must not lend the broker those rights.
 */
final class ScriptAccess {

    private static final int INPUT_CHARACTERS = 8192;

    private final ClientEnvironment environment;
    private final Set<String> scripts;
    private final Set<String> variables = new HashSet<>();
    private @Nullable Reader input;

    /** The tail of standard input so far, kept because a variable's name may be split between two reads. */
    private String recentInput = "";

    ScriptAccess(ClientEnvironment environment, List<String> scripts) {
        this.environment = environment;
        this.scripts = new HashSet<>(scripts);
    }

    String script(String file, Charset unmarked) {
        require(scripts.contains(file), file);
        String text = environment.script(file, unmarked);
        BatchSplitter.variablesIn(text).forEach(variables::add);
        return text;
    }

    List<String> scriptsUnder(String argument) {
        require(scripts.contains(argument), argument);
        List<String> found = environment.scriptsUnder(argument);
        scripts.addAll(found);
        return found;
    }

    /** The next piece of standard input; empty at its end. */
    Optional<String> input(Charset unmarked) {
        require(scripts.contains(ScriptFiles.STANDARD_INPUT), "standard input");
        try {
            if (input == null) {
                input = environment.input(unmarked);
            }
            char[] piece = new char[INPUT_CHARACTERS];
            int length = input.read(piece);
            return length < 0 ? Optional.empty() : Optional.of(noted(new String(piece, 0, length)));
        } catch (IOException e) {
            throw ScriptFiles.unreadable(ScriptFiles.STANDARD_INPUT_NAME, e);
        }
    }

    Optional<String> variable(String name) {
        require(variables.contains(name), "the variable " + name);
        return Optional.ofNullable(environment.variable(name));
    }

    private String noted(String piece) {
        String recent = recentInput + piece;
        BatchSplitter.variablesIn(recent).forEach(variables::add);
        recentInput = recent.substring(Math.max(0, recent.length() - INPUT_CHARACTERS));
        return piece;
    }

    private static void require(boolean named, String what) {
        if (!named) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "The broker has asked for " + what
                            + ", which is not among the command's scripts or their variables." + " It was not given.");
        }
    }
}
