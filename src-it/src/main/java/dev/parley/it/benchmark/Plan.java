package dev.parley.it.benchmark;

import java.util.Collection;
import java.util.List;
import java.util.Properties;

/** What to run and for how long, as given on Maven's command line. */
record Plan(List<String> scenarios, int rounds, double roundSeconds, double warmUpSeconds) {
    static Plan of(Properties options, Collection<String> known) {
        String scenario = options.getProperty("scenario", "");
        if (!scenario.isEmpty() && !known.contains(scenario)) {
            throw new IllegalArgumentException(
                    "There is no scenario '" + scenario + "'. -Dscenario takes one of " + known);
        }
        return new Plan(
                scenario.isEmpty() ? List.copyOf(known) : List.of(scenario),
                (int) number(options, "rounds", "[1-9][0-9]{0,3}", "a whole number from 1"),
                seconds(options, "roundSeconds"),
                seconds(options, "warmUpSeconds"));
    }

    private static double seconds(Properties options, String name) {
        return number(options, name, "[0-9]+(\\.[0-9]+)?", "a number of seconds");
    }

    private static double number(Properties options, String name, String pattern, String expected) {
        String value = options.getProperty(name, "");
        if (!value.matches(pattern)) {
            throw new IllegalArgumentException("-D" + name + " takes " + expected + ", not '" + value + "'");
        }
        return Double.parseDouble(value);
    }
}
