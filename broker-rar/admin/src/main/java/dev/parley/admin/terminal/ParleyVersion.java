package dev.parley.admin.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import picocli.CommandLine;

/** The version of this build, as {@code --version} prints it. */
public final class ParleyVersion implements CommandLine.IVersionProvider {
    /** Reads a resource, because the manifest may be that of an application's own jar. */
    public static String text() {
        try (InputStream file = requireNonNull(ParleyVersion.class.getResourceAsStream("version.txt"))) {
            return "Parley " + new String(file.readAllBytes(), UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String[] getVersion() {
        return new String[] {text()};
    }
}
