package dev.parley.it.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.server.Build;
import java.io.IOException;
import java.lang.module.Configuration;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleFinder;
import java.lang.module.ResolvedModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an application gets from a Maven repository. */
class PublishedJarsIT {
    private static final List<String> JARS = List.of(
            "api",
            "engine",
            "store-sqlite",
            "store-postgres",
            "tsql",
            "transport",
            "runtime",
            "jms",
            "amqp",
            "admin",
            "testkit");

    /** Resolution fails if two jars have the same name or share a package. */
    @Test
    void allCanBeOnOneModulePathUnderFixedNames() {
        List<String> names = JARS.stream()
                .map(jar -> jar.equals("api") ? "dev.parley" : "dev.parley." + jar.replace("store-", ""))
                .toList();
        ModuleFinder jars = ModuleFinder.of(JARS.stream().map(Build::jar).toArray(Path[]::new));

        Configuration resolved = ModuleLayer.boot().configuration().resolve(jars, ModuleFinder.of(), names);

        assertThat(resolved.modules()).map(ResolvedModule::name).containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void theApiExportsEachOfItsPackages() {
        ModuleDescriptor api = ModuleFinder.of(Build.jar("api"))
                .find("dev.parley")
                .orElseThrow()
                .descriptor();

        assertThat(api.exports())
                .map(ModuleDescriptor.Exports::source)
                .containsExactlyInAnyOrderElementsOf(api.packages());
    }

    @ParameterizedTest
    @CsvSource({
        "api, dev/parley/Dialog",
        "testkit, dev/parley/testkit/TestBroker",
        "runtime, dev/parley/runtime/Parley",
        "jms, dev/parley/jms/ParleyJmsConnectionFactory"
    })
    void anEntryPointHasItsSourceAndItsJavadoc(String jar, String type) throws IOException {
        assertThat(Jars.files(Build.jar(jar, "-sources"))).contains(type + ".java");
        assertThat(Jars.files(Build.jar(jar, "-javadoc"))).anyMatch(file -> file.endsWith(type + ".html"));
    }

    @Test
    void theBomSetsTheVersionsOfParleyAndOfNothingElse() throws IOException {
        String bom = Files.readString(Build.bom());

        assertThat(bom).doesNotContain("<parent>");
        assertThat(Pattern.compile("<artifactId>(.*)</").matcher(bom).results().map(found -> found.group(1)))
                .containsExactlyInAnyOrder(
                        "parley-bom",
                        "parley-api",
                        "parley-testkit",
                        "parley-runtime",
                        "parley-jms",
                        "parley-amqp",
                        "parley-admin",
                        "parley-rar",
                        "parley-cli",
                        "parley-wildfly",
                        "parley-galleon-pack");
    }
}
