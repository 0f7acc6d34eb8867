package dev.parley.engine.vault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFileTest {

    @TempDir
    Path home;

    @Test
    void aUserThatTheSystemDoesNotListHasTheHomeOfItsEnvironment() {
        assertThat(KeyFile.inHomeDirectory("?", home.toString()).path()).isEqualTo(home.resolve(".parley/parley.key"));
        assertThat(KeyFile.inHomeDirectory(home.toString(), "/other").path()).startsWithRaw(home);
    }

    @Test
    void withNoHomeAKeyIsRefusedWhenItIsNeeded() {
        KeyFile homeless = KeyFile.inHomeDirectory("?", null);

        assertThatThrownBy(homeless::create).hasMessageContainingAll("no home directory", "Set keyFile");
        assertThatThrownBy(homeless::read).hasMessageContaining("no home directory");
    }

    @Test
    void aNewFileIsSyncedWithEachDirectoryThatGotANewName(@TempDir Path scratch) throws IOException {
        KeyFile file = new KeyFile(home.resolve("a/b/parley.key"));
        Path events = scratch.resolve("syncs.jfr");

        try (Recording recording = new Recording()) {
            recording.enable("jdk.FileForce").withoutThreshold();
            recording.start();
            byte[] key = file.create();
            recording.dump(events);
            assertThat(file.read()).hasValueSatisfying(read -> assertThat(read).isEqualTo(key));
        }

        assertThat(RecordingFile.readAllEvents(events))
                .map(event -> event.getString("path"))
                .contains(
                        home.toString(),
                        home.resolve("a").toString(),
                        home.resolve("a/b").toString());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("a/b"))))
                .isEqualTo("rwx------");
    }
}
