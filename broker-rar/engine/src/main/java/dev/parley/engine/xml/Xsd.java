package dev.parley.engine.xml;

import static javax.xml.XMLConstants.W3C_XML_SCHEMA_NS_URI;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.namespace.QName;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;

/** Reads the elements and attributes of a schema's text. */
final class Xsd {

    static final long UNBOUNDED = Long.MAX_VALUE;

    private Xsd() {}

    /** The children of some kinds. */
    static List<Element> children(Element parent, String... kinds) {
        NodeList nodes = parent.getChildNodes();
        return IntStream.range(0, nodes.getLength())
                .mapToObj(nodes::item)
                .filter(node -> node instanceof Element && List.of(kinds).contains(node.getLocalName()))
                .map(Element.class::cast)
                .toList();
    }

    /** The descendants of some kinds, without the examples that an annotation may hold. */
    static List<Element> all(Element root, String... kinds) {
        Stream.Builder<Element> found = Stream.builder();
        collect(root, List.of(kinds), found);
        return found.build().toList();
    }

    private static void collect(Element parent, List<String> kinds, Stream.Builder<Element> found) {
        for (var node = parent.getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element child && !child.getLocalName().equals("annotation")) {
                if (kinds.contains(child.getLocalName())) {
                    found.add(child);
                }
                collect(child, kinds, found);
            }
        }
    }

    /** The children that are particles, without those whose maxOccurs is 0. */
    static List<Element> particles(Element parent) {
        return children(parent, "element", "any", "sequence", "choice", "all", "group").stream()
                .filter(particle -> max(particle) > 0)
                .toList();
    }

    static boolean isLeaf(Element particle) {
        return List.of("element", "any").contains(particle.getLocalName());
    }

    static long min(Element particle) {
        return occurs(particle.getAttribute("minOccurs").strip());
    }

    static long max(Element particle) {
        return occurs(particle.getAttribute("maxOccurs").strip());
    }

    /** Text that is not a number counts as 1, and is left for the JDK to refuse. */
    private static long occurs(String text) {
        return text.equals("unbounded") ? UNBOUNDED : text.matches("[-+]?0*[0-9]{1,10}") ? Long.parseLong(text) : 1;
    }

    /** The name in an attribute such as {@code ref} or {@code base}. */
    static QName reference(Element user, String attribute) {
        String name = user.getAttribute(attribute).strip();
        int colon = name.indexOf(':');
        String namespace = user.lookupNamespaceURI(colon < 0 ? null : name.substring(0, colon));
        return new QName(Objects.toString(namespace, ""), name.substring(colon + 1));
    }

    /** An attribute, or else the default that the schema around it gives in another. */
    static String setting(Element part, String attribute, String schemaDefault) {
        return part.hasAttribute(attribute) ? part.getAttribute(attribute).strip() : ofSchema(part, schemaDefault);
    }

    static String ofSchema(Element part, String attribute) {
        Element schema = part;
        while (!schema.getLocalName().equals("schema")) {
            schema = (Element) schema.getParentNode();
        }
        return schema.getAttribute(attribute).strip();
    }

    /** A new element with the prefix of another. */
    static Element create(Element like, String kind) {
        String prefix = like.getPrefix() == null ? "" : like.getPrefix() + ":";
        return like.getOwnerDocument().createElementNS(W3C_XML_SCHEMA_NS_URI, prefix + kind);
    }

    /** Puts a new sequence or choice around a particle. */
    static Element wrap(Element particle, String kind) {
        Element group = create(particle, kind);
        particle.getParentNode().replaceChild(group, particle);
        group.appendChild(particle);
        return group;
    }
}
