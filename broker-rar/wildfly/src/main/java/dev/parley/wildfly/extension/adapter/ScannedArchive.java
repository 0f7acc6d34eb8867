package dev.parley.wildfly.extension.adapter;

import dev.parley.wildfly.extension.model.Subsystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A {@code parley.rar} in a server's {@code deployments}. Deployed beside the subsystem's copy, it would fail the whole boot. */
public record ScannedArchive(Path base) {
    private static final String NOTICE = "The subsystem parley deploys the adapter.\n";

    public Path path() {
        return marker("");
    }

    public boolean isVisible() {
        return Files.exists(path()) && !Files.exists(marker(".skipdeploy"));
    }

    /** Has the deployment scanner pass over it, if it is there. */
    public void hide() throws IOException {
        if (isVisible()) {
            Files.writeString(marker(".skipdeploy"), NOTICE);
            for (String suffix : List.of(".deployed", ".dodeploy", ".failed", ".isdeploying")) {
                Files.deleteIfExists(marker(suffix));
            }
        }
    }

    /** Undoes {@link #hide}, and leaves a marker of the user's own. */
    public void show() throws IOException {
        Path skip = marker(".skipdeploy");
        if (Files.exists(skip) && Files.readString(skip).equals(NOTICE)) {
            Files.delete(skip);
            if (Files.exists(path())) {
                Files.writeString(marker(".dodeploy"), "");
            }
        }
    }

    private Path marker(String suffix) {
        return base.resolve("deployments").resolve(Subsystem.ADAPTER + suffix);
    }
}
