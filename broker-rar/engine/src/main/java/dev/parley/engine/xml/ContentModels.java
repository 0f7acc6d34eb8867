package dev.parley.engine.xml;

import static javax.xml.XMLConstants.W3C_XML_SCHEMA_NS_URI;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/**
 * Keeps the content models of a collection within what the JDK's validator can build. That counts an element's
 * occurrences where the model is simple. Elsewhere it unrolls them, and gives up at {@link Parsers#MAX_OCCURRENCES}
 * optional or repeated parts.
 */
final class ContentModels {

    private static final long UNBOUNDED = -1;
    private static final long TOO_MANY = Parsers.MAX_OCCURRENCES + 2L;

    /** An element or a wildcard, which has no parts, or a group. */
    private record Particle(String kind, long min, long max, List<Particle> parts) {

        boolean isLeaf() {
            return kind.equals("element") || kind.equals("any");
        }

        boolean isOnce() {
            return min == 1 && max == 1;
        }

        boolean isSimple() {
            if (isLeaf() || parts.isEmpty()) {
                return true;
            }
            return isOnce()
                    ? parts.stream().allMatch(Particle::isSimple)
                    : parts.size() == 1 && parts.get(0).isLeaf() && parts.get(0).isOnce();
        }

        boolean hasCountedLeaf() {
            return isLeaf() ? min > 1 || max > 1 : parts.stream().anyMatch(Particle::hasCountedLeaf);
        }

        /** With whether all the groups around it are sequences that occur once. */
        long unrolled(boolean inPlainSequence) {
            boolean plain = inPlainSequence && isOnce() && (kind.equals("sequence") || parts.size() == 1);
            long inside = parts.stream().mapToLong(part -> part.unrolled(plain)).sum();
            if (kind.equals("any") || (isLeaf() && inPlainSequence) || (min <= 1 && max <= 1)) {
                return Math.min(TOO_MANY, inside + (isOnce() ? 0 : 1));
            }
            long copies = Math.max(min, max);
            long own = max == UNBOUNDED ? 1 : max - min;
            return copies > Parsers.MAX_OCCURRENCES ? TOO_MANY : Math.min(TOO_MANY, copies * inside + own);
        }
    }

    private final Document collection;
    private final Map<String, Element> named = new HashMap<>();

    /** Of a collection that compiles, so that its numbers are sound and its references have no cycle. */
    ContentModels(Document collection) {
        this.collection = collection;
        for (Element schema : children(collection.getDocumentElement())) {
            for (Element global : children(schema)) {
                named.put(
                        key(global.getLocalName(), schema.getAttribute("targetNamespace"), global.getAttribute("name")),
                        global);
            }
        }
    }

    /** The JDK would refuse these too, but without naming the attribute or a remedy. */
    static void checkGroups(Element schema) throws SAXException {
        for (String kind : List.of("sequence", "choice", "group")) {
            for (Element group : all(schema, kind)) {
                if (occurs(group, "maxOccurs") > Parsers.MAX_OCCURRENCES) {
                    throw new SAXException("The maxOccurs of a " + kind + " is " + group.getAttribute("maxOccurs")
                            + ", over the limit of " + Parsers.MAX_OCCURRENCES + ". Lower it, or make it unbounded.");
                }
            }
        }
    }

    /** The JDK takes a large maxOccurs only from the sole part of a sequence, so each such element gets its own. */
    static void exemptElements(Element schema) {
        for (Element leaf : Stream.of("element", "any")
                .flatMap(kind -> all(schema, kind).stream())
                .toList()) {
            Node group = leaf.getParentNode();
            if (occurs(leaf, "maxOccurs") > Parsers.MAX_OCCURRENCES
                    && Set.of("sequence", "choice").contains(group.getLocalName())) {
                String prefix = leaf.getPrefix() == null ? "" : leaf.getPrefix() + ":";
                Element sequence =
                        schema.getOwnerDocument().createElementNS(W3C_XML_SCHEMA_NS_URI, prefix + "sequence");
                group.replaceChild(sequence, leaf);
                sequence.appendChild(leaf);
            }
        }
    }

    /** Outside simple models the JDK counts occurrences in the schema itself, which all its validators share. */
    boolean sharesCounters() {
        return all(collection.getDocumentElement(), "complexType").stream()
                .map(this::content)
                .anyMatch(content -> !content.isSimple() && content.hasCountedLeaf());
    }

    void check() throws SAXException {
        for (Element type : all(collection.getDocumentElement(), "complexType")) {
            Particle content = content(type);
            if (!content.isSimple() && content.unrolled(true) >= TOO_MANY) {
                Element owner = type.hasAttribute("name") ? type : (Element) type.getParentNode();
                throw new SAXException("The content of '" + owner.getAttribute("name") + "' has more than the limit of "
                        + Parsers.MAX_OCCURRENCES + " optional or repeated parts, once its groups are unrolled."
                        + " Lower its maxOccurs, or make them unbounded.");
            }
        }
    }

    /** The particles of a type, after those of the type that it extends. */
    private Particle content(Element type) {
        List<Particle> parts = new ArrayList<>();
        if (type.getLocalName().equals("extension")) {
            find("complexType", type, "base").map(this::content).ifPresent(parts::add);
        }
        for (Element child : children(type)) {
            if (Set.of("complexContent", "extension", "restriction").contains(child.getLocalName())) {
                parts.add(content(child));
            } else {
                particle(child, child).ifPresent(parts::add);
            }
        }
        return new Particle("sequence", 1, 1, parts);
    }

    /** The occurrences of a named group are those of the reference to it. */
    private Optional<Particle> particle(Element term, Element counted) {
        String kind = term.getLocalName();
        long max = occurs(counted, "maxOccurs");
        if (kind.equals("group")) {
            return find("group", term, "ref").stream()
                    .flatMap(group -> children(group).stream())
                    .flatMap(compositor -> particle(compositor, term).stream())
                    .findFirst();
        }
        if (max == 0 || !Set.of("element", "any", "sequence", "choice").contains(kind)) {
            return Optional.empty();
        }
        List<Particle> parts = children(term).stream()
                .flatMap(child -> particle(child, child).stream())
                .toList();
        return Optional.of(new Particle(kind, occurs(counted, "minOccurs"), max, parts));
    }

    private Optional<Element> find(String kind, Element user, String attribute) {
        String name = user.getAttribute(attribute).strip();
        int colon = name.indexOf(':');
        String namespace = user.lookupNamespaceURI(colon < 0 ? null : name.substring(0, colon));
        return Optional.ofNullable(named.get(key(kind, Objects.toString(namespace, ""), name.substring(colon + 1))));
    }

    private static String key(String kind, String namespace, String name) {
        return kind + " " + name + " " + namespace;
    }

    /** What is no number is left for the JDK to refuse. */
    private static long occurs(Element particle, String attribute) {
        String text = particle.getAttribute(attribute).strip();
        return text.equals("unbounded") ? UNBOUNDED : text.matches("\\+?[0-9]{1,10}") ? Long.parseLong(text) : 1;
    }

    private static List<Element> all(Element root, String kind) {
        return elements(root.getElementsByTagNameNS(W3C_XML_SCHEMA_NS_URI, kind));
    }

    private static List<Element> children(Element parent) {
        return elements(parent.getChildNodes());
    }

    private static List<Element> elements(NodeList nodes) {
        return IntStream.range(0, nodes.getLength())
                .mapToObj(nodes::item)
                .filter(Element.class::isInstance)
                .map(Element.class::cast)
                .toList();
    }
}
