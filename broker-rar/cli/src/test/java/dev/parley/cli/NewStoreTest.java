package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.PostgresServer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A mistyped store gives an empty broker, and the command line must say so. */
class NewStoreTest {

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"run -", "apply -", "shell"})
    void aCommandSaysThatItHasMadeAStore(String command) {
        Path store = directory.resolve("dta");
        Object[] arguments = Stream.concat(Stream.of(command.split(" ")), Stream.of("--store", store))
                .toArray();

        assertThat(CommandResult.of("", arguments).err())
                .startsWith("There was no store in " + store + ", so a new one has been made.");
        assertThat(CommandResult.of("", arguments).err()).isEmpty();
    }

    @Test
    void aCommandThatOnlyLooksMakesNone() {
        assertThat(CommandResult.of("", "export", "--store", directory).err()).startsWith("There is no store");
        assertThat(CommandResult.of("CREATE QUEUE q", "apply", "--dry-run", "--store", directory, "-")
                        .err())
                .startsWith("There is no store");

        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void onPostgresItSaysThatTheBrokerIsEmpty() {
        String schema = PostgresServer.newSchemaName();
        Object[] arguments = {
            "run", "--store", PostgresServer.common().url(), "--user", PostgresServer.USER, "--schema", schema, "-"
        };

        assertThat(CommandResult.of("CREATE QUEUE q", arguments).err())
                .contains(schema, "is new and has no definitions");
        assertThat(CommandResult.of("", arguments).err()).isEmpty();
    }
}
