package dev.parley.it.postgres;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the driver's trace. PostgreSQL's own log does not show which statements travelled together. */
final class DriverTrace {
    private static final Pattern MESSAGE = Pattern.compile("] \\((.*?)\\) +(FE=>|<=BE) (.*)");

    private DriverTrace() {}

    /** How often the first committed transaction with a plain INSERT waited for the database; 0 if there is none. */
    static int roundTripsOfInsert(String log) {
        Map<String, StringBuilder> threads = new HashMap<>();
        MESSAGE.matcher(log)
                .results()
                .forEach(message -> threads.computeIfAbsent(message.group(1), thread -> new StringBuilder())
                        .append(symbol(message.group(2), message.group(3))));
        return threads.values().stream()
                .flatMap(symbols ->
                        Pattern.compile("B[^BC]*I[^BC]*C").matcher(symbols).results())
                .findFirst()
                // BEGIN's answer ends the first trip, and each later request starts another.
                .map(transaction -> transaction.group().split(">+", -1).length)
                .orElse(0);
    }

    private static char symbol(String direction, String message) {
        if (direction.equals("FE=>")) {
            return '>';
        }
        return switch (message.strip()) {
            case "CommandStatus(BEGIN)" -> 'B';
            case "CommandStatus(INSERT 0 1)" -> 'I';
            case "CommandStatus(COMMIT)" -> 'C';
            default -> '<';
        };
    }
}
