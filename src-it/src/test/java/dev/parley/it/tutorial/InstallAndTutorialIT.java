package dev.parley.it.tutorial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import dev.parley.it.server.WildFly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Installs Parley from a clone of this checkout's last commit, and follows the tutorial outside the checkout, with the
 * commands that the two pages show.
 */
@Tag("stress")
class InstallAndTutorialIT {
    @TempDir
    Path directory;

    @Test
    void aNewUserGetsFromACloneToARunningShop() throws Exception {
        linkLibraries();
        shell(Page.read("installing.md").blocks("sh").get(0), directory);

        Page tutorial = Page.read("tutorial.md");
        Path project = directory.resolve("shop");
        tutorial.writeFiles(project);
        List<String> commands = tutorial.blocks("sh");
        assertThat(shell(commands.get(0), project)).contains("Tests run: 2, Failures: 0, Errors: 0, Skipped: 0");
        shell(commands.get(1), project);

        // The page's last command would take fixed ports, so a copy of its server runs on free ones.
        Path script =
                project.resolve(commands.get(2).substring(0, commands.get(2).indexOf(' ')));
        assertThat(script).isExecutable();
        Steps.placeOrders(
                tutorial, new WildFly("installed", script.resolve("../..").normalize()));
    }

    private String shell(String commands, Path where) throws IOException, InterruptedException {
        ProcessBuilder shell = new ProcessBuilder("sh", "-ec", commands);
        shell.environment().put("PARLEY_URL", Build.checkout().toUri().toString());
        shell.environment().put("MAVEN_OPTS", "-Dmaven.repo.local=" + directory.resolve("repository"));
        return Steps.run(shell, where);
    }

    /** Makes a local repository that shares this build's libraries, but nothing of the group dev.parley. */
    private void linkLibraries() throws IOException {
        Path repository = Files.createDirectory(directory.resolve("repository"));
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("localRepository")))) {
            for (Path group : groups.filter(group -> !group.endsWith("dev")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
    }
}
