package dev.parley.broker.disk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A directory whose open files can be made to fail. {@link Strace} fails every call on a file under a second path, so
 * renaming the directory to that path starts the failures, and renaming it back ends them.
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

    public void repair() throws IOException {
        if (Files.isSymbolicLink(directory)) {
            Files.delete(directory);
            Files.move(failing(), directory);
        }
    }

    private Path failing() {
        return directory.resolveSibling("failing");
    }
}
