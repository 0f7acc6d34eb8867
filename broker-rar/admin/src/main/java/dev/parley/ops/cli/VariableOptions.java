package dev.parley.ops.cli;

import dev.parley.tsql.syntax.ScriptVariables;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** The option that gives a script's {@code $(variables)} their values. */
final class VariableOptions {

    @Option(
            names = {"-v", "--var", "-D"},
            paramLabel = "NAME=VALUE",
            description = "Sets $$(NAME). Otherwise it comes from a system property or the environment.")
    private Map<String, String> values = new HashMap<>();

    ScriptVariables variables(Desk desk) {
        return new ScriptVariables(values, desk);
    }
}
