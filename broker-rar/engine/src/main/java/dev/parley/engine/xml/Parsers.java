package dev.parley.engine.xml;

import java.util.Map;
import javax.xml.XMLConstants;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import javax.xml.validation.SchemaFactory;
import org.xml.sax.SAXException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.DefaultHandler;

/** The JDK's own parsers, whatever the server has installed, with DTDs off and the same limits on every JDK. */
public final class Parsers {

    /** SQL Server's limit for the nesting of elements. */
    public static final int MAX_DEPTH = 128;

    public static final String TOO_DEEP = "Elements are nested more than " + MAX_DEPTH + " deep. Flatten them.";
    public static final String HAS_DOCTYPE = "A DOCTYPE is not allowed. Remove it, and write its entities out.";

    private static final String NO_DOCTYPE = "http://apache.org/xml/features/disallow-doctype-decl";

    /** How often a group may occur, and how many optional or repeated parts a type may have once it is unrolled. */
    static final int MAX_OCCURRENCES = 5000;

    /** A schema takes up to five levels to declare one of a body's, and a few more at its ends. */
    private static final int MAX_SCHEMA_DEPTH = 5 * MAX_DEPTH + 10;

    // Without a DTD the entity limits protect nothing, yet newer JDKs count every &amp; against them.
    private static final Map<String, String> LIMITS = Map.of(
            "jdk.xml.maxElementDepth", String.valueOf(MAX_SCHEMA_DEPTH),
            "jdk.xml.elementAttributeLimit", "10000",
            "jdk.xml.maxXMLNameLimit", "1000",
            "jdk.xml.maxOccurLimit", String.valueOf(MAX_OCCURRENCES),
            "jdk.xml.maxGeneralEntitySizeLimit", "0",
            "jdk.xml.totalEntitySizeLimit", "0");

    private Parsers() {}

    public static XMLReader streaming() {
        try {
            SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature(NO_DOCTYPE, true);
            XMLReader reader = factory.newSAXParser().getXMLReader();
            for (Map.Entry<String, String> limit : LIMITS.entrySet()) {
                reader.setProperty(limit.getKey(), limit.getValue());
            }
            return reader;
        } catch (ParserConfigurationException | SAXException e) {
            throw unusable(e);
        }
    }

    public static DocumentBuilder tree() {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setFeature(NO_DOCTYPE, true);
            LIMITS.forEach(factory::setAttribute);
            DocumentBuilder builder = factory.newDocumentBuilder();
            // The default would also print each error.
            builder.setErrorHandler(new DefaultHandler());
            return builder;
        } catch (ParserConfigurationException e) {
            throw unusable(e);
        }
    }

    /** Its validators have the same limits. It opens no file or address. */
    static SchemaFactory schemas() {
        try {
            SchemaFactory factory = SchemaFactory.newDefaultInstance();
            factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
            factory.setProperty(XMLConstants.ACCESS_EXTERNAL_DTD, "");
            factory.setProperty(XMLConstants.ACCESS_EXTERNAL_SCHEMA, "");
            for (Map.Entry<String, String> limit : LIMITS.entrySet()) {
                factory.setProperty(limit.getKey(), limit.getValue());
            }
            return factory;
        } catch (SAXException e) {
            throw unusable(e);
        }
    }

    private static IllegalStateException unusable(Exception cause) {
        return new IllegalStateException("This JDK's XML parser cannot be set up safely", cause);
    }
}
