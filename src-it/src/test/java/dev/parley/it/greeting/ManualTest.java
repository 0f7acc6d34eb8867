package dev.parley.it.greeting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ManualTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "java/dev/parley/it/greeting/Greeter.java",
                "java/dev/parley/it/greeting/GreeterIT.java",
                "resources/greeting/parley.sql"
            })
    void theManualShowsWhatTheBuildRuns(String file) throws IOException {
        String source = Files.readString(Path.of("src/test", file)).replaceFirst("^package .*\\s+", "");

        assertThat(Files.readString(Path.of("../docs/guides/arquillian.md"))).contains("\n" + source + "```");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "java/dev/parley/it/greeting/Visits.java",
                "java/dev/parley/it/greeting/Greeter.java",
                "resources/greeting/parley.sql"
            })
    void theReadmeShowsWhatTheBuildRuns(String file) throws IOException {
        String source = Files.readString(Path.of("src/test", file)).replaceAll("(?m)^(package|import) .*\\s+", "");

        assertThat(Files.readString(Path.of("../README.md"))).contains("\n" + source + "```");
    }
}
