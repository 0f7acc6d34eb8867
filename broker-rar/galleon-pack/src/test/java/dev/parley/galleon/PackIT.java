package dev.parley.galleon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.extension.model.Subsystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import javax.xml.xpath.XPathNodes;
import org.jboss.as.controller.AttributeDefinition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;

/** What can be checked of the pack without provisioning a server. */
class PackIT {
    private static final String PACKAGE = "packages/" + Subsystem.MODULE;
    private static final String LAYER = "layers/standalone/parley/layer-spec.xml";

    @AutoClose
    private final FileSystem pack;

    PackIT() throws IOException {
        pack = FileSystems.newFileSystem(Build.PACK);
    }

    @Test
    void hasTheModuleThatTheZipInstalls() throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Path.of("../wildfly/target/parley-wildfly.zip"))) {
            assertThat(Directories.files(zip.getPath("modules")))
                    .hasSameSizeAs(Directories.files(pack.getPath(PACKAGE, "content")))
                    .anyMatch(file -> file.endsWith(Subsystem.ADAPTER))
                    .allSatisfy(file -> assertThat(
                                    Files.mismatch(file, pack.getPath(PACKAGE, "content", file.toString())))
                            .as("%s", file)
                            .isEqualTo(-1));
        }
    }

    @Test
    void needsWildFlysPackagesButNotArtemisServer() throws Exception {
        assertThat(values(PACKAGE + "/package.xml", "//*[local-name()='package']/@name"))
                .contains("org.jboss.as.controller", "jakarta.jms.api")
                .doesNotContain("java.xml", "org.jboss.modules", "org.apache.activemq.artemis");
    }

    @Test
    void namesItselfAndWildFlyByTheirVersions() throws Exception {
        assertThat(values("feature-pack.xml", "//@location"))
                .containsExactly(
                        "dev.parley:parley-galleon-pack:" + Build.property("project.version"),
                        "org.wildfly:wildfly-ee-galleon-pack:" + Build.property("wildfly.version"));
    }

    @Test
    void hasTheFileThatABootableJarNeeds() {
        assertThat(pack.getPath("resources/wildfly/artifact-versions.properties"))
                .isRegularFile();
    }

    @Test
    void eachSettingIsAParameter() throws Exception {
        assertThat(parameters("subsystem.parley"))
                .containsAll(names(SettingAttributes.simple()))
                .containsAll(names(List.copyOf(SettingAttributes.SECRET.values())));
    }

    @ParameterizedTest
    @EnumSource
    void eachJmsResourceIsAFeature(JmsResource kind) throws Exception {
        assertThat(parameters("subsystem.parley." + kind.type())).containsAll(names(kind.attributes()));
    }

    @Test
    void theLayerSetsOnlyParametersThatExist() throws Exception {
        List<String> features = values(LAYER, "//@spec[starts-with(., 'subsystem.parley')]");

        assertThat(features).isNotEmpty();
        for (String feature : features) {
            assertThat(parameters(feature)).containsAll(values(LAYER, "//*[@spec='" + feature + "']/*/@name"));
        }
    }

    @Test
    void theGuideShowsThePluginOfTheTestedProject() throws IOException {
        String guide = Files.readString(Path.of("../../docs/guides/galleon.md"));
        int start = guide.indexOf("<plugin>");

        assertThat(Files.readString(Build.PROJECT.resolve("pom.xml")))
                .containsIgnoringWhitespaces(guide.substring(start, guide.indexOf("```", start)));
    }

    private List<String> parameters(String feature) throws IOException, XPathExpressionException {
        return values("features/" + feature + "/spec.xml", "//*[local-name()='param']/@name");
    }

    private List<String> values(String file, String xpath) throws IOException, XPathExpressionException {
        try (InputStream content = Files.newInputStream(pack.getPath(file))) {
            XPathNodes found = XPathFactory.newDefaultInstance()
                    .newXPath()
                    .evaluateExpression(xpath, new InputSource(content), XPathNodes.class);
            return StreamSupport.stream(found.spliterator(), false)
                    .map(Node::getNodeValue)
                    .toList();
        }
    }

    private static List<String> names(List<AttributeDefinition> attributes) {
        return attributes.stream().map(AttributeDefinition::getName).toList();
    }
}
