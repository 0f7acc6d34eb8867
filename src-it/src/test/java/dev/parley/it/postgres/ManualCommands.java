package dev.parley.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The commands in the manual, by default on its page on PostgreSQL. */
final class ManualCommands {
    static final String USER = "shop";
    static final String PASSWORD = "change-me";

    private ManualCommands() {}

    /** The block that starts with these words. */
    static String block(String start) {
        return block("operations/postgresql.md", start);
    }

    static String block(String page, String start) {
        try {
            Matcher block = Pattern.compile("```\\w+\n(" + Pattern.quote(start) + ".*?)```", Pattern.DOTALL)
                    .matcher(Files.readString(Path.of("../docs", page)));
            assertThat(block.find()).as("the manual shows %s", start).isTrue();
            return block.group(1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
