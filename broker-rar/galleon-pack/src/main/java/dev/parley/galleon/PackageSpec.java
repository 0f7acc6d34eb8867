package dev.parley.galleon;

import static java.util.stream.Collectors.joining;

import dev.parley.wildfly.extension.model.Subsystem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Tells Galleon which of WildFly's packages the extension's module needs. Each has the name of its module. */
final class PackageSpec {
    private PackageSpec() {}

    /** An optional module is left out, so that only a layer which needs it adds it to the server. */
    static String xml(Path moduleXml) throws IOException {
        NodeList modules = parse(moduleXml).getElementsByTagName("module");
        String packages = IntStream.range(0, modules.getLength())
                .mapToObj(index -> (Element) modules.item(index))
                .filter(module -> !Boolean.parseBoolean(module.getAttribute("optional")))
                .map(module -> module.getAttribute("name"))
                .filter(PackageSpec::hasPackage)
                .map("    <package name=\"%s\"/>\n"::formatted)
                .collect(joining());
        return """
                <?xml version="1.0" encoding="UTF-8"?>
                <package-spec xmlns="urn:jboss:galleon:package:3.0" name="%s">
                  <dependencies>
                %s  </dependencies>
                </package-spec>
                """.formatted(Subsystem.MODULE, packages);
    }

    /** The JDK's modules and the module system itself have none. */
    private static boolean hasPackage(String module) {
        return !module.startsWith("java.") && !module.startsWith("jdk.") && !module.equals("org.jboss.modules");
    }

    private static Element parse(Path moduleXml) throws IOException {
        try (InputStream content = Files.newInputStream(moduleXml)) {
            return DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .parse(content)
                    .getDocumentElement();
        } catch (ParserConfigurationException | SAXException e) {
            throw new IOException("Cannot read " + moduleXml + " of parley-wildfly.zip. Correct its XML.", e);
        }
    }
}
