package dev.parley.broker.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A directory whose files can be made to fail while a program has them open. {@link Strace} fails the calls on files
 * under a second name, and renaming the directory is the switch.
 */
public record FailingDisk(Path directory) {

    public enum Fault {
        NO_SPACE("pwrite64,pwritev,fallocate", "ENOSPC"),
        WRITE_ERROR("pwrite64,pwritev", "EIO"),
        SYNC_ERROR("fsync,fdatasync", "EIO");

        private final String calls;
        private final String error;

        Fault(String calls, String error) {
            this.calls = calls;
            this.error = error;
        }
    }

    public List<String> straceOptions(Fault fault, String... files) {
        List<String> options = new ArrayList<>(List.of(
                "--seccomp-bpf",
                "-e",
                "trace=" + fault.calls,
                "-e",
                "inject=" + fault.calls + ":error=" + fault.error));
        Stream.of(files)
                .forEach(file ->
                        options.addAll(List.of("-P", failing().resolve(file).toString())));
        return options;
    }

    public void fail() throws IOException {
        Files.move(directory, failing());
        Files.createSymbolicLink(directory, failing());
    }

    public void mend() throws IOException {
        if (Files.isSymbolicLink(directory)) {
            Files.delete(directory);
            Files.move(failing(), directory);
        }
    }

    private Path failing() {
        return directory.resolveSibling("failing");
    }
}
