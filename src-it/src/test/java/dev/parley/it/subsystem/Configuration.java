package dev.parley.it.subsystem;

import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One configuration file of a stopped server. */
record Configuration(Path file) {
    private static final Pattern PARLEY =
            Pattern.compile("(?s)<subsystem xmlns=\"urn:wildfly:parley[^>]*?(/>|>.*?</subsystem>)");

    Configuration(WildFly server, String name) {
        this(server.directory().resolve("configuration").resolve(name));
    }

    String text() {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The element of Parley's subsystem; empty if there is none. */
    String subsystem() {
        Matcher found = PARLEY.matcher(text());
        return found.find() ? found.group() : "";
    }

    void insertBefore(String anchor, String xml) throws IOException {
        String text = text();
        int at = text.indexOf(anchor);
        Files.writeString(file, text.substring(0, at) + xml + text.substring(at));
    }

    void insertAfter(String anchor, String xml) throws IOException {
        Files.writeString(file, text().replaceFirst(Pattern.quote(anchor), Matcher.quoteReplacement(anchor + xml)));
    }
}
