package dev.parley.admin.http.exchange;

import dev.parley.runtime.config.NamedValues;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The arguments of a request. An unknown, blank or repeated one is refused, since ignoring a filter would select more
 * rows.
 */
public final class RequestArguments {

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final NamedValues values;

    public RequestArguments(Set<String> known, Map<String, String> given) {
        values = new NamedValues("argument", known, given);
        given.forEach((name, value) -> {
            if (value.isBlank()) {
                throw values.wrong(name, "is blank. Give a value, or leave it out");
            }
        });
    }

    public static RequestArguments ofQuery(Request request, Set<String> known) {
        Map<String, String> given = new HashMap<>();
        request.query().forEach((name, all) -> {
            if (all.size() != 1) {
                throw HttpStatusException.badRequest("The argument '" + name + "' is repeated. Give it once.");
            }
            given.put(name, all.get(0));
        });
        return new RequestArguments(known, given);
    }

    public NamedValues values() {
        return values;
    }

    public Optional<String> text(String name) {
        return values.text(name);
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> values.wrong(name, "is missing. Give it"));
    }

    public Optional<UUID> id(String name) {
        return text(name).map(text -> requiredId(name));
    }

    /** Ids with commas between them. */
    public List<UUID> ids(String name, int most) {
        List<String> parts =
                text(name).map(text -> List.of(text.split(",", -1))).orElse(List.of());
        if (parts.size() > most) {
            throw values.wrong(name, "has " + parts.size() + " ids. Give at most " + most);
        }
        return parts.stream().map(part -> parseId(name, part.strip())).toList();
    }

    public Optional<Duration> seconds(String name) {
        return text(name).map(text -> Duration.ofSeconds(values.number(name, 0, 0, Integer.MAX_VALUE)));
    }

    public long requiredNumber(String name) {
        String text = required(name).strip();
        if (!text.matches("-?[0-9]{1,18}")) {
            throw values.wrong(name, "is '" + text + "'. Give a whole number");
        }
        return Long.parseLong(text);
    }

    public <E extends Enum<E>> Optional<E> optionalChoice(String name, Class<E> type) {
        return text(name).map(text -> choice(name, type));
    }

    public UUID requiredId(String name) {
        return parseId(name, required(name).strip());
    }

    private UUID parseId(String name, String text) {
        if (!ID.matcher(text).matches()) {
            throw values.wrong(name, "is '" + text + "'. Give an id of 32 hexadecimal digits, grouped 8-4-4-4-12");
        }
        return UUID.fromString(text);
    }

    public <E extends Enum<E>> E choice(String name, Class<E> type) {
        String text = required(name);
        return Arrays.stream(type.getEnumConstants())
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> values.wrong(
                        name, "is '" + text + "'. Give one of " + Arrays.toString(type.getEnumConstants())));
    }
}
