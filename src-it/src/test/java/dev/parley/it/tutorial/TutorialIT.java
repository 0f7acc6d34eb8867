package dev.parley.it.tutorial;

import static dev.parley.it.adapter.Archives.jarOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import jakarta.ejb.Stateless;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.exporter.ZipExporter;
import org.jboss.shrinkwrap.api.importer.ExplodedImporter;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tutorial's code, built without Maven to save time. {@link InstallAndTutorialIT} runs its commands too. */
class TutorialIT {
    @TempDir
    static Path project;

    private static Page tutorial;
    private static Path classes;
    private static Path resources;

    @BeforeAll
    static void compileTheApplication() throws IOException {
        tutorial = Page.read("tutorial.md");
        tutorial.writeFiles(project);
        classes = compile("main", classPath(Build.jar("api"), jarOf(Stateless.class)));
        resources = project.resolve("src/main/resources");
    }

    @Test
    void itNamesThisVersionOfParleyAndTheWildFlyThatIsTested() {
        assertThat(tutorial.all("parley-bom</artifactId>\\s*<version>(.*)</")).containsExactly(Build.version());
        assertThat(tutorial.all("parley-wildfly:(.*):zip")).containsExactly(Build.version());
        assertThat(tutorial.all("wildfly-(?:dist:)?(\\d[\\w.]+)"))
                .map(version -> "wildfly-" + version)
                .containsOnly(Build.wildFly().getFileName().toString());
    }

    @Test
    void itsUnitTestsPass() throws Exception {
        // The command line's jar has all that the test kit needs but Yasson. It goes first, as these tests have older
        // libraries.
        String libraries = classPath(
                classes, resources, Build.jar("testkit"), Build.commandLine(), System.getProperty("java.class.path"));
        ProcessBuilder tests = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath(compile("test", libraries), libraries),
                JUnitRunner.class.getName(),
                "shop");

        assertThat(Steps.run(tests, project)).contains("2 of 2 tests passed");
    }

    @Test
    void wildFlyGivesTheAnswersThatItShows() {
        Path war = project.resolve(tutorial.all("<finalName>(.*)</").get(0) + ".war");
        JavaArchive content = ShrinkWrap.create(ExplodedImporter.class)
                .importDirectory(classes.toFile())
                .importDirectory(resources.toFile())
                .as(JavaArchive.class);
        ShrinkWrap.create(WebArchive.class)
                .merge(content, "WEB-INF/classes")
                .as(ZipExporter.class)
                .exportTo(war.toFile());

        WildFly server = Installation.server("tutorial");
        Installation.run(server, "install");
        Steps.placeOrders(tutorial, server.copyIn(war));
    }

    private static Path compile(String sourceSet, String classPath) throws IOException {
        Path output = project.resolve(sourceSet + "-classes");
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", classPath, "-d", output.toString()));
        try (Stream<Path> files = Files.walk(project.resolve("src/" + sourceSet + "/java"))) {
            files.filter(Files::isRegularFile).map(Path::toString).forEach(arguments::add);
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, null, errors, arguments.toArray(String[]::new));
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        return output;
    }

    private static String classPath(Object... entries) {
        return Stream.of(entries).map(Object::toString).collect(joining(File.pathSeparator));
    }
}
