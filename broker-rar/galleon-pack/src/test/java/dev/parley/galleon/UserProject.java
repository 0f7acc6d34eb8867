package dev.parley.galleon;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Builds {@code src/test/project} with Maven, on a local repository of its own, so that the user's gets nothing foreign. */
final class UserProject {
    private static final Path REPOSITORY = Build.WORK.resolve("repository");

    /** For each JVM that runs a server, the plugin's CLI included. A thin server loads its jars from the repository. */
    static final Map<String, String> ENVIRONMENT =
            Map.of("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1 -Dmaven.repo.local=\"%s\"".formatted(REPOSITORY));

    private static final String PARLEY = Build.property("project.version");

    private UserProject() {}

    /** Puts what Central lacks into the repository: this build's artifacts, and two jars of WildFly's distribution. */
    static void fillRepository() throws IOException {
        Path api = Path.of("../../broker-api/target/parley-api-" + PARLEY + ".jar");
        install(api, "dev.parley", "parley-api", PARLEY, "jar");
        install(Build.PACK, "dev.parley", "parley-galleon-pack", PARLEY, "zip");
        installMissing("org.glassfish.web", "jakarta.servlet.jsp.jstl");
        installMissing("org.jboss.activemq.artemis.integration", "artemis-wildfly-integration");
    }

    /** Runs {@code mvn package} on a new copy of the project, and returns its {@code target}. */
    static Path build(String name, String... options) throws IOException {
        Path project = copy(name);
        List<String> words = new ArrayList<>(List.of(
                Path.of(Build.property("maven.home"), "bin", "mvn").toString(),
                "--batch-mode",
                "--file=" + project.resolve("pom.xml"),
                // The plugin adds JBoss's repository whatever the settings say. So Maven is offline for all hosts but
                // one.
                "--offline",
                "-Daether.offline.hosts="
                        + URI.create(Build.property("central.url")).getHost(),
                "-Dmaven.repo.local=" + REPOSITORY,
                "-Dparley.version=" + PARLEY,
                "-Dwildfly.version=" + Build.property("wildfly.version"),
                "package"));
        if (Files.exists(Path.of(Build.property("maven.settings")))) {
            words.add("--settings=" + Build.property("maven.settings"));
        }
        words.addAll(List.of(options));
        try (Command maven = new Command(words, ENVIRONMENT, project.resolve("maven.log"))) {
            int status = maven.awaitExit();
            assertThat(status).as(maven.output()).isZero();
        }
        return project.resolve("target");
    }

    private static Path copy(String name) throws IOException {
        Path project = Build.WORK.resolve(name);
        Directories.empty(project);
        for (Path file : Directories.files(Build.PROJECT)) {
            Files.copy(file, Directories.withParents(project.resolve(Build.PROJECT.relativize(file))));
        }
        return project;
    }

    private static void installMissing(String group, String artifact) throws IOException {
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(Build.WORK.resolve("missing"), artifact + "-*")) {
            for (Path jar : jars) {
                String name = jar.getFileName().toString();
                install(jar, group, artifact, name.substring(artifact.length() + 1, name.lastIndexOf('.')), "jar");
            }
        }
    }

    private static void install(Path file, String group, String artifact, String version, String type)
            throws IOException {
        Path directory = Files.createDirectories(
                REPOSITORY.resolve(group.replace('.', '/')).resolve(artifact).resolve(version));
        String name = artifact + "-" + version;
        Files.copy(file, directory.resolve(name + "." + type), REPLACE_EXISTING);
        Files.writeString(directory.resolve(name + ".pom"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <groupId>%s</groupId>
                  <artifactId>%s</artifactId>
                  <version>%s</version>
                </project>
                """.formatted(group, artifact, version));
    }
}
