package dev.parley.runtime.config;

import dev.parley.BrokerException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values given as text, by name, with errors that say which one is wrong. A blank value counts as not given. */
public final class NamedValues {

    private final String noun;
    private final Function<String, Optional<String>> lookUp;

    /** Refuses a name that is not known, as a misspelt one would otherwise be ignored. */
    public NamedValues(String noun, Set<String> known, Map<String, String> given) {
        this(noun, name -> present(given.get(name)));
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw wrong(name, "is unknown. Use one of " + new TreeSet<>(known));
            }
        }
    }

    private NamedValues(String noun, Function<String, Optional<String>> lookUp) {
        this.noun = noun;
        this.lookUp = lookUp;
    }

    /** These values, with a second source for those that are not given. */
    public NamedValues orElse(Function<String, @Nullable String> fallback) {
        return new NamedValues(noun, name -> text(name).or(() -> present(fallback.apply(name))));
    }

    public Optional<String> text(String name) {
        return lookUp.apply(name);
    }

    public int number(String name, int fallback, int min, int max) {
        String text = text(name).orElse(String.valueOf(fallback)).strip();
        if (!text.matches("[0-9]{1,10}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
            throw wrong(name, "is '%s'. Give a whole number from %d to %d".formatted(text, min, max));
        }
        return Integer.parseInt(text);
    }

    public boolean flag(String name, boolean fallback) {
        String text = text(name).orElse(String.valueOf(fallback)).strip();
        if (!text.matches("(?i)true|false")) {
            throw wrong(name, "is '" + text + "'. Give true or false");
        }
        return Boolean.parseBoolean(text);
    }

    public Charset charset(String name, Charset fallback) {
        String text = text(name).orElse(fallback.name()).strip();
        try {
            return Charset.forName(text);
        } catch (IllegalArgumentException e) {
            throw wrong(name, "is '" + text + "'. Give the name of an encoding, such as UTF-8 or windows-1252");
        }
    }

    public BrokerException wrong(String name, String problem) {
        return new BrokerException(BrokerException.CONFIGURATION, "The %s '%s' %s.".formatted(noun, name, problem));
    }

    private static Optional<String> present(@Nullable String value) {
        return Optional.ofNullable(value).filter(text -> !text.isBlank());
    }
}
