package dev.parley.wildfly.extension.install;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Artemis's {@code address-setting} resources. In their names {@code *} stands for one word, and {@code #} for any number. */
record AddressSettings(List<Node> all) {
    /** The most specific setting that matches the address and has the attribute. */
    Optional<Node> deciding(String address, String attribute) {
        return all.stream()
                .filter(setting -> setting.has(attribute) && matches(setting.name(), address))
                .min(Comparator.comparing((Node setting) -> setting.name().contains("#"))
                        .thenComparing(setting -> setting.name().contains("*"))
                        .thenComparing(setting -> -setting.name().split("\\.", -1).length));
    }

    static boolean hasWildcard(String name) {
        return name.contains("#") || name.contains("*");
    }

    static boolean matches(String pattern, String address) {
        String words = Stream.of(pattern.split("\\.", -1))
                .map(word -> switch (word) {
                    case "#" -> "(\\..*)?";
                    case "*" -> "\\.[^.]+";
                    default -> Pattern.quote("." + word);
                })
                .collect(Collectors.joining());
        return ("." + address).matches(words);
    }
}
