package dev.parley.tsql.definition;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.tsql.syntax.Tokens;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads and writes the options of a quota. UNLIMITED has the empty string for its value. */
public final class QuotaOptions {

    public static final String MAX_MESSAGES = Quota.Option.MAX_MESSAGES.name();
    public static final String MAX_BYTES = Quota.Option.MAX_BYTES.name();

    /** Each is 1,024 of the one before, as in SQL Server's MAXSIZE. */
    private static final List<String> UNITS = List.of("KB", "MB", "GB", "TB");

    private QuotaOptions() {}

    /** Reads the options in parentheses. */
    public static Map<String, String> clause(Tokens tokens) {
        OptionList list = new OptionList(tokens);
        list.clause(name -> read(list, name), MAX_MESSAGES, MAX_BYTES);
        return list.values();
    }

    /** Reads what follows an option's name. */
    static void read(OptionList list, String name) {
        list.put(
                name,
                () -> list.assigned(() ->
                        list.tokens.take("UNLIMITED") ? "" : name.equals(MAX_BYTES) ? bytes(list) : list.whole(name)));
    }

    public static Map<String, String> of(Quota quota) {
        return Map.of(
                MAX_MESSAGES,
                Objects.toString(quota.maxMessages(), ""),
                MAX_BYTES,
                Objects.toString(quota.maxBytes(), ""));
    }

    /** The quota with those of its options changed that are among these. */
    static Quota changed(Quota quota, Map<String, String> changes) {
        Map<String, String> before = of(quota);
        String messages = changes.getOrDefault(MAX_MESSAGES, before.getOrDefault(MAX_MESSAGES, ""));
        String bytes = changes.getOrDefault(MAX_BYTES, before.getOrDefault(MAX_BYTES, ""));
        return new Quota(
                messages.isEmpty() ? null : Integer.valueOf(messages), bytes.isEmpty() ? null : Long.valueOf(bytes));
    }

    private static String bytes(OptionList list) {
        String number = list.number();
        String unit = list.tokens.takeAny(UNITS.toArray(String[]::new)).orElse("");
        try {
            return String.valueOf(Math.multiplyExact(Long.parseLong(number), 1L << (10 * (UNITS.indexOf(unit) + 1))));
        } catch (NumberFormatException | ArithmeticException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "%s is %s. Give a whole number of bytes, KB, MB, GB or TB that fits a bigint."
                            .formatted(MAX_BYTES, (number + " " + unit).strip()),
                    e);
        }
    }
}
