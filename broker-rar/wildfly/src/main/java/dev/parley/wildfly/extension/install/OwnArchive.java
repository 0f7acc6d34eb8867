package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.adapter.ApiProcessors;
import dev.parley.wildfly.extension.adapter.ScannedArchive;
import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.extension.model.Subsystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.dmr.ModelNode;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** A {@code parley.rar} that the user has deployed. The subsystem's copy takes its place, with its settings and so with its store. */
final class OwnArchive {
    private static final String DESCRIPTOR = "META-INF/ironjacamar.xml";

    private final ServerFiles server;

    OwnArchive(ServerFiles server) {
        this.server = server;
    }

    /** Plans the change, and returns whether there is such an archive. {@link ScannedArchive#hide} completes it. */
    boolean replace(Node root, Changes changes) throws OperationFailedException {
        for (Node deployment : root.children("deployment")) {
            if (deployment.get("runtime-name").asString().equals(Subsystem.ADAPTER)
                    && deployment.get("enabled").asBoolean(false)) {
                changes.run(
                        deployment.toString(),
                        Util.createOperation("undeploy", deployment.address()),
                        List.of(Util.createOperation("deploy", deployment.address())));
                carrySettings(contentOf(deployment), changes);
                return true;
            }
        }
        boolean scanned = scanned().isVisible();
        if (scanned) {
            carrySettings(scanned().path(), changes);
        }
        return scanned;
    }

    ScannedArchive scanned() {
        return new ScannedArchive(server.base());
    }

    private Path contentOf(Node deployment) {
        ModelNode content = deployment.get("content").get(0);
        if (content.hasDefined("hash")) {
            String hash = HexFormat.of().formatHex(content.get("hash").asBytes());
            return server.content().resolve(Path.of(hash.substring(0, 2), hash.substring(2), "content"));
        }
        // The server's own paths are also system properties.
        return Path.of(System.getProperty(content.get("relative-to").asString(), ""))
                .resolve(content.get("path").asString());
    }

    private static void carrySettings(Path archive, Changes changes) throws OperationFailedException {
        changes.say("The subsystem deploys the adapter, in place of " + archive + ". The store is the same.");
        try (FileSystem zip = Files.isDirectory(archive) ? null : FileSystems.newFileSystem(archive);
                InputStream descriptor =
                        Files.newInputStream(zip == null ? archive.resolve(DESCRIPTOR) : zip.getPath(DESCRIPTOR))) {
            carrySettings(parse(descriptor), changes);
        } catch (IOException | SAXException | ParserConfigurationException e) {
            throw new OperationFailedException(
                    ("Parley cannot read %s in %s, so it cannot tell which store that uses: %s. Undeploy the archive, install"
                                    + " again, and give the subsystem its settings.")
                            .formatted(DESCRIPTOR, archive, e),
                    e);
        }
    }

    private static Element parse(InputStream descriptor)
            throws IOException, SAXException, ParserConfigurationException {
        DocumentBuilderFactory xml = DocumentBuilderFactory.newDefaultInstance();
        xml.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
        return xml.newDocumentBuilder().parse(descriptor).getDocumentElement();
    }

    private static void carrySettings(Element descriptor, Changes changes) {
        for (Element property : elements(descriptor, "config-property")) {
            String name = property.getAttribute("name");
            String setting = name.isEmpty() ? name : Character.toLowerCase(name.charAt(0)) + name.substring(1);
            ModelNode value = new ModelNode(property.getTextContent().strip());
            AttributeDefinition plain = SettingAttributes.PLAIN.get(setting);
            AttributeDefinition secret = SettingAttributes.SECRET.get(setting);
            if (plain != null) {
                changes.set(plain.getName(), value);
            } else if (secret != null) {
                ModelNode reference = new ModelNode();
                reference.get("clear-text").set(value);
                changes.set(secret.getName(), reference);
            } else {
                changes.leaveOut("The archive's property " + name, "the subsystem has no such attribute.");
            }
        }
        for (Element pool : elements(descriptor, "connection-definition")) {
            if (!ApiProcessors.POOLS.contains(pool.getAttribute("jndi-name"))) {
                changes.leaveOut(
                        "The archive's pool " + pool.getAttribute("jndi-name"),
                        "add it in the subsystem resource-adapters.");
            }
        }
    }

    private static List<Element> elements(Element descriptor, String name) {
        NodeList found = descriptor.getElementsByTagName(name);
        return IntStream.range(0, found.getLength())
                .mapToObj(index -> (Element) found.item(index))
                .toList();
    }
}
