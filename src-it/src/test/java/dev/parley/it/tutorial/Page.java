package dev.parley.it.tutorial;

import dev.parley.it.server.Build;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A page of {@code docs/start}, whose code the tests run as it stands. */
public record Page(String text) {
    private static final Pattern FILE = Pattern.compile("(?ms)^`([^`\n]+)`:\n\n```\\w+\n(.*?)^```");

    static Page read(String name) throws IOException {
        return new Page(Files.readString(Build.checkout().resolve("docs/start").resolve(name)));
    }

    /** Writes each block that has a line with a path above it. */
    void writeFiles(Path project) throws IOException {
        for (MatchResult block : FILE.matcher(text).results().toList()) {
            Path file = project.resolve(block.group(1));
            Files.createDirectories(file.getParent());
            Files.writeString(file, block.group(2));
        }
    }

    public List<String> blocks(String language) {
        return all("(?ms)^```" + language + "\n(.*?)^```");
    }

    /** The first group of each match. */
    List<String> all(String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
