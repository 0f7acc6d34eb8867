package dev.parley.admin.http;

import dev.parley.runtime.config.NamedValues;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * The arguments of a request. An unknown, blank or repeated one is refused, since ignoring a filter would select more
 * rows.
 */
final class RequestArguments {

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private final NamedValues values;

    RequestArguments(Set<String> known, Map<String, String> given) {
        values = new NamedValues("argument", known, given);
        given.forEach((name, value) -> {
            if (value.isBlank()) {
                throw values.wrong(name, "is blank. Give a value, or leave it out");
            }
        });
    }

    static RequestArguments ofQuery(Request request, Set<String> known) {
        Map<String, String> given = new HashMap<>();
        request.query().forEach((name, all) -> {
            if (all.size() != 1) {
                throw HttpStatusException.badRequest("The argument '" + name + "' is repeated. Give it once.");
            }
            given.put(name, all.get(0));
        });
        return new RequestArguments(known, given);
    }

    NamedValues values() {
        return values;
    }

    Optional<String> text(String name) {
        return values.text(name);
    }

    String required(String name) {
        return text(name).orElseThrow(() -> values.wrong(name, "is missing. Give it"));
    }

    Optional<UUID> id(String name) {
        return text(name).map(text -> requiredId(name));
    }

    UUID requiredId(String name) {
        String text = required(name).strip();
        if (!ID.matcher(text).matches()) {
            throw values.wrong(name, "is '" + text + "'. Give an id of 32 hexadecimal digits, grouped 8-4-4-4-12");
        }
        return UUID.fromString(text);
    }

    <E extends Enum<E>> E choice(String name, Class<E> type) {
        String text = required(name);
        return Arrays.stream(type.getEnumConstants())
                .filter(choice -> choice.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> values.wrong(
                        name, "is '" + text + "'. Give one of " + Arrays.toString(type.getEnumConstants())));
    }
}
