package dev.parley.tsql.syntax;

import dev.parley.BrokerException;
import java.util.Map;
import java.util.TreeMap;

/** The values of {@code $(variables)}: those given or set by {@code :setvar}, then system properties, then the environment. */
public final class ScriptVariables {

    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final ScriptEnvironment surroundings;

    /** How many characters {@code :setvar} has added. */
    private long length;

    public ScriptVariables(Map<String, String> given) {
        this(given, ScriptEnvironment.OWN);
    }

    public ScriptVariables(Map<String, String> given, ScriptEnvironment surroundings) {
        values.putAll(given);
        this.surroundings = surroundings;
    }

    ScriptEnvironment surroundings() {
        return surroundings;
    }

    void set(String name, String value, ScriptPosition at) {
        long grown = length
                + value.length()
                - (values.containsKey(name) ? values.get(name).length() : -name.length());
        ScriptSize.requireLength(grown, "The text of all the variables together", at);
        length = grown;
        values.put(name, value);
    }

    String get(String name, ScriptPosition at) {
        String value = values.containsKey(name) ? values.get(name) : surroundings.variable(name);
        if (value == null) {
            throw at.error(
                    BrokerException.CONFIGURATION,
                    "The variable $(%1$s) is not set. Give it as --var %1$s=value on the command line, as a system property or in the environment."
                            .formatted(name));
        }
        // The JVM puts this character in place of the bytes of an argument that its locale does not decode.
        if (value.contains("\uFFFD")) {
            throw at.error(
                    BrokerException.CONFIGURATION,
                    "The value of $(%s) has bytes that did not decode. Start Java in a locale that has its encoding, such as LC_ALL=C.UTF-8, or use :setvar."
                            .formatted(name));
        }
        return value;
    }
}
