package dev.parley.engine.xml;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.stream.Collectors;
import org.w3c.dom.Document;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** The body of an Error message, as SQL Server writes it: XML in UTF-16LE with a byte order mark. */
public final class ErrorBody {

    private static final String NAMESPACE = "http://schemas.microsoft.com/SQL/ServiceBroker/Error";

    private ErrorBody() {}

    /** A character that XML cannot carry becomes U+FFFD. */
    public static byte[] write(DialogError error) {
        StringBuilder xml = new StringBuilder("\uFEFF<?xml version=\"1.0\"?><Error xmlns=\"" + NAMESPACE + "\">");
        xml.append("<Code>").append(error.code()).append("</Code><Description>").append(escape(error.description()));
        return xml.append("</Description></Error>").toString().getBytes(StandardCharsets.UTF_16LE);
    }

    /**
     * Reads what {@link #write} wrote.
     *
     * @throws BrokerException if the bytes are something else
     */
    public static DialogError read(byte[] body) {
        try {
            Document error = Parsers.tree().parse(new InputSource(new StringReader(BodyText.decode(body, true))));
            return new DialogError(Integer.parseInt(text(error, "Code").strip()), text(error, "Description"));
        } catch (SAXException | IOException | NumberFormatException e) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT, "The body is not that of an Error message: " + e.getMessage(), e);
        }
    }

    static String escape(String text) {
        return text.codePoints().mapToObj(ErrorBody::escaped).collect(Collectors.joining());
    }

    private static String text(Document error, String name) throws SAXException {
        Node element = error.getElementsByTagNameNS(NAMESPACE, name).item(0);
        if (element == null) {
            throw new SAXException("it has no " + name + " element");
        }
        return element.getTextContent();
    }

    private static String escaped(int character) {
        return switch (character) {
            case '&' -> "&amp;";
            case '<' -> "&lt;";
            case '>' -> "&gt;";
            // A parser would turn a literal one into a line feed.
            case '\r' -> "&#xD;";
            case '\t', '\n' -> Character.toString(character);
            case 0xFFFE, 0xFFFF -> "\uFFFD";
            default ->
                character < ' ' || Character.getType(character) == Character.SURROGATE
                        ? "\uFFFD"
                        : Character.toString(character);
        };
    }
}
