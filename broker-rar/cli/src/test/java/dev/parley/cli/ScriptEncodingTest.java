package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.runtime.Parley;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script in a Windows code page, through each way in. */
class ScriptEncodingTest {

    private static final byte[] SAVED =
            "-- Очередь\nCREATE QUEUE [Заказы];\n".getBytes(Charset.forName("windows-1251"));

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "run, a.sql, false", "run, -, false", "apply, a.sql, false", "apply, -, false", "shell, , false",
        "run, a.sql, true", "run, -, true", "apply, a.sql, true", "apply, -, true", "shell, , true"
    })
    void itIsRefusedUntilItsEncodingIsNamed(String command, String source, boolean served) throws IOException {
        Path file = Files.write(directory.resolve("a.sql"), SAVED);
        Path store = directory.resolve("store");
        boolean piped = !"a.sql".equals(source);
        List<Object> arguments = new ArrayList<>(List.of(command, "--store", store));
        if (source != null) {
            arguments.add(piped ? source : file);
        }

        try (Parley broker = served ? Parley.open(store) : null) {
            CommandResult refused = CommandResult.of(SAVED, arguments.toArray());
            assertThat(refused.status()).isOne();
            assertThat(refused.err()).contains((piped ? "stdin" : file) + ":2:15: ", "--encoding");

            arguments.addAll(List.of("--encoding", "windows-1251"));
            CommandResult.of(SAVED, arguments.toArray()).result();
        }

        assertThat(CommandResult.of("", "export", "--store", store).result())
                .isEqualTo("CREATE QUEUE [dbo].[Заказы];\n");
    }

    @Test
    void aDeploymentHasASettingForIt() throws IOException {
        Path file = Files.write(directory.resolve("a.sql"), SAVED);
        String store = directory.resolve("store").toString();

        try (Parley broker = Parley.open(Map.of("store", store))) {
            assertThatThrownBy(() -> broker.applyDefinitions(file))
                    .hasMessageContainingAll(file + ":2:15: ", "scriptEncoding");
        }
        assertThatThrownBy(() -> Parley.open(Map.of("store", store, "scriptEncoding", "ANSI")))
                .hasMessageStartingWith("The setting 'scriptEncoding' is 'ANSI'.");
        try (Parley broker = Parley.open(Map.of("store", store, "scriptEncoding", "windows-1251"))) {
            broker.applyDefinitions(file);
        }

        assertThat(CommandResult.of("", "export", "--store", store).result()).contains("[Заказы]");
    }

    @Test
    void anUnknownEncodingIsAWrongArgument() {
        CommandResult outcome = CommandResult.of("", "run", "--store", directory, "--encoding", "ANSI", "-");

        assertThat(outcome.status()).isEqualTo(2);
        assertThat(outcome.err()).contains("'ANSI' is no encoding. Give a name such as windows-1251");
    }
}
