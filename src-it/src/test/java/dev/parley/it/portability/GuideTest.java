package dev.parley.it.portability;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GuideTest {
    private static final Path GUIDE = Path.of("../docs/guides/other-servers.md");
    private static final Pattern EXAMPLE = Pattern.compile("(?s)```\\w+\\n(.*?)```");

    @Test
    void everyExampleIsPartOfAFileThatTheSuiteUses() throws IOException {
        List<String> files = Stream.of(
                        "resources/dev/parley/it/portability/liberty/server.xml",
                        "resources/dev/parley/it/portability/payara/parley.asadmin",
                        "resources/dev/parley/it/portability/payara/glassfish-ejb-jar.xml",
                        "java/dev/parley/it/portability/producers/ParleyProducers.java")
                .map(file -> unindented(ServerFiles.read(Path.of("src/test", file))))
                .toList();

        assertThat(EXAMPLE.matcher(Files.readString(GUIDE)).results().map(example -> unindented(example.group(1))))
                .hasSameSizeAs(files)
                .allMatch(example -> files.stream().anyMatch(file -> file.contains(example)));
    }

    private static String unindented(String text) {
        return text.lines().map(String::strip).collect(joining("\n"));
    }
}
