package dev.parley.engine.provider;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to reach a database. Its text form holds no secret. */
public record DatabaseLogin(
        String url, @Nullable String user, @Nullable String password) {

    /** The driver's options that are needed to connect and hold no secret. */
    private static final Pattern HARMLESS =
            Pattern.compile("(?<=[?&])(ssl|sslmode|sslrootcert|sslcert|sslkey|targetServerType)=[^&;]+");

    /** The value of an option such as {@code password}, or what follows the user's name in front of the host. */
    private static final Pattern PASSWORD =
            Pattern.compile("(?i)(?<=(password|pwd)=)[^&;]+|(?<=//[^/:@]{0,200}:)[^@]+(?=@)");

    public List<String> commandLineOptions(String schema) {
        String options = HARMLESS.matcher(url).results().map(MatchResult::group).collect(Collectors.joining("&"));
        List<String> words = new ArrayList<>(
                List.of("--store", this + (options.isEmpty() ? "" : "?" + options), "--schema", schema));
        if (user != null) {
            words.addAll(List.of("--user", user));
        }
        return List.copyOf(words);
    }

    /** A driver's error may quote any part of the URL. */
    public String withoutSecrets(String text) {
        String shown = text.replace(url, toString());
        // A driver cuts the URL at these characters, also where they are part of a password.
        for (String part : PASSWORD.matcher(url)
                .results()
                .flatMap(found -> Stream.of(found.group().split("[?/:]")))
                .toList()) {
            shown = part.isEmpty() ? shown : shown.replace(part, "***");
        }
        return shown;
    }

    /** The URL without its options or user part, either of which may hold a password. */
    @Override
    public String toString() {
        return url.replaceFirst("(?s)[?;&].*", "").replaceFirst("//.*@", "//");
    }
}
