package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static javax.xml.XMLConstants.W3C_XML_SCHEMA_NS_URI;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.error.ErrorNumber;
import java.io.IOException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.xml.XMLConstants;
import javax.xml.transform.dom.DOMSource;
import javax.xml.validation.Schema;
import javax.xml.validation.SchemaFactory;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.ls.DOMImplementationLS;
import org.w3c.dom.ls.LSInput;
import org.w3c.dom.ls.LSSerializer;
import org.xml.sax.SAXException;

/**
 * The schemas of one collection. They find each other by namespace, and no location is ever opened.
 *
 * <p>The JDK takes one document per namespace, so each namespace gets a made-up one that includes the real ones.
 */
public final class SchemaSet {

    private static final String PART = "parley:part/";
    private static final String FULL_CHECK = "http://apache.org/xml/features/validation/schema-full-checking";
    private static final String XML_ATTRIBUTES = """
            <schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="http://www.w3.org/XML/1998/namespace">
              <attribute name="lang" type="string"/><attribute name="space" type="NCName"/>
              <attribute name="base" type="anyURI"/><attribute name="id" type="ID"/>
            </schema>""";

    /** A thread-safe schema for the JDK's validator, and the counts that were taken out of it, if it had any. */
    public static final class Compiled {
        final Schema schema;
        final @Nullable ContentModels counts;

        private Compiled(Schema schema, @Nullable ContentModels counts) {
            this.schema = schema;
            this.counts = counts;
        }
    }

    private final Document document;
    private final DOMImplementationLS streams;
    private final Map<String, Element> parts = new LinkedHashMap<>();

    private SchemaSet(Document document) throws SAXException {
        this.document = document;
        streams = (DOMImplementationLS) document.getImplementation();
        for (Node node = document.getDocumentElement().getFirstChild(); node != null; node = node.getNextSibling()) {
            if (node instanceof Element schema) {
                add(schema);
            } else if (node.getNodeType() == Node.TEXT_NODE
                    && !node.getTextContent().isBlank()) {
                throw new SAXException("There is text outside any xs:schema element.");
            }
        }
        if (parts.isEmpty()) {
            throw new SAXException("There is no xs:schema element.");
        }
    }

    /**
     * Compiles the text of a collection.
     *
     * @throws BrokerException if it is not one or more valid schemas
     */
    public static Compiled compile(QualifiedName name, String source) {
        try {
            return new SchemaSet(parse(name, source)).compile();
        } catch (SAXException e) {
            throw invalid(name, "is not a valid schema. " + e.getMessage(), e);
        }
    }

    /**
     * Checks a new text that compiles for types that are too large. The JDK would find those only when a body uses
     * them.
     *
     * @throws BrokerException if no body with one of its types could be validated
     */
    public static void requireUsable(QualifiedName name, String source) {
        try {
            SchemaSet set = new SchemaSet(parse(name, source));
            OccurrenceBounds.remove(set.document.getDocumentElement(), set::compiles);
            OccurrenceBounds.checkSize(set.document.getDocumentElement());
        } catch (SAXException e) {
            throw invalid(name, "is too large. " + e.getMessage(), e);
        }
    }

    private static Document parse(QualifiedName name, String source) {
        XmlFragment fragment = new XmlFragment(source.strip().getBytes(UTF_8), UTF_8);
        try {
            return Parsers.tree().parse(fragment.source());
        } catch (SAXException | IOException e) {
            throw invalid(name, "is not well-formed (lines count from its first tag). " + fragment.complaint(e), e);
        }
    }

    private Compiled compile() throws SAXException {
        Schema asWritten = load(true);
        Element collection = document.getDocumentElement();
        ContentModels counts = OccurrenceBounds.in(collection).isEmpty() ? null : new ContentModels(collection);
        OccurrenceBounds.remove(collection, this::compiles);
        boolean changed = OccurrenceBounds.showEmptyBranches(collection) || counts != null;
        return new Compiled(changed ? load(false) : asWritten, counts);
    }

    private boolean compiles() {
        try {
            load(true);
            return true;
        } catch (SAXException e) {
            return false;
        }
    }

    /** The full check is for ambiguous content models and for restrictions that allow more than their base. */
    private Schema load(boolean fullCheck) throws SAXException {
        Element root = schemaFor("urn:parley:collection");
        parts.values().stream().map(SchemaSet::namespaceOf).distinct().forEach(namespace -> {
            Element link = append(root, "import");
            if (!namespace.isEmpty()) {
                link.setAttribute("namespace", namespace);
            }
        });
        SchemaFactory factory = Parsers.schemas();
        factory.setFeature(FULL_CHECK, fullCheck);
        factory.setResourceResolver((type, namespace, publicId, location, base) -> resolve(namespace, location));
        return factory.newSchema(new DOMSource(root));
    }

    private void add(Element schema) throws SAXException {
        if (!W3C_XML_SCHEMA_NS_URI.equals(schema.getNamespaceURI()) || !"schema".equals(schema.getLocalName())) {
            throw new SAXException("<" + schema.getTagName() + "> is not a schema element of namespace "
                    + W3C_XML_SCHEMA_NS_URI + ".");
        }
        for (String link : List.of("include", "redefine")) {
            if (schema.getElementsByTagNameNS(W3C_XML_SCHEMA_NS_URI, link).getLength() > 0) {
                throw new SAXException("xs:" + link + " is not supported. Put the other schema in the same text.");
            }
        }
        OccurrenceBounds.checkGroups(schema);
        OccurrenceBounds.exemptElements(schema);
        parts.put(PART + parts.size(), schema);
    }

    private LSInput resolve(@Nullable String namespace, @Nullable String location) {
        LSInput input = streams.createLSInput();
        Element part = parts.get(location);
        if (part != null) {
            input.setSystemId(location);
            input.setStringData(text(part));
            return input;
        }
        String wanted = Objects.requireNonNullElse(namespace, "");
        Element whole = schemaFor(wanted);
        parts.forEach((address, schema) -> {
            if (namespaceOf(schema).equals(wanted)) {
                append(whole, "include").setAttribute("schemaLocation", address);
            }
        });
        boolean predefined = wanted.equals(XMLConstants.XML_NS_URI) && !whole.hasChildNodes();
        input.setSystemId("parley:namespace/" + HexFormat.of().formatHex(wanted.getBytes(UTF_8)));
        input.setStringData(predefined ? XML_ATTRIBUTES : text(whole));
        return input;
    }

    private Element schemaFor(String namespace) {
        Element schema = document.createElementNS(W3C_XML_SCHEMA_NS_URI, "schema");
        if (!namespace.isEmpty()) {
            schema.setAttribute("targetNamespace", namespace);
        }
        return schema;
    }

    private Element append(Element schema, String name) {
        return (Element) schema.appendChild(document.createElementNS(W3C_XML_SCHEMA_NS_URI, name));
    }

    private String text(Element schema) {
        LSSerializer serializer = streams.createLSSerializer();
        serializer.getDomConfig().setParameter("xml-declaration", false);
        return serializer.writeToString(schema);
    }

    private static String namespaceOf(Element schema) {
        return schema.getAttribute("targetNamespace");
    }

    private static BrokerException invalid(QualifiedName name, String fault, Exception cause) {
        return new BrokerException(
                ErrorNumber.INVALID_SCHEMA, "The text of XML schema collection " + name + " " + fault, cause);
    }
}
