package dev.parley.tsql.value;

import dev.parley.BrokerException;
import dev.parley.engine.xml.BodyText;
import dev.parley.engine.xml.Parsers;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.ext.DefaultHandler2;

/** The text of an xml value as SQL Server gives it back: no declaration, and no white space between elements. */
public final class XmlText extends DefaultHandler2 {

    private final StringBuilder out = new StringBuilder();
    private final StringBuilder text = new StringBuilder();
    private final boolean keepSpace;
    private boolean tagIsOpen;
    private int depth;

    private XmlText(boolean keepSpace) {
        this.keepSpace = keepSpace;
    }

    public static String escaped(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\r", "&#x0D;");
    }

    public static String attribute(String name, String value) {
        return " " + name + "=\""
                + escaped(value).replace("\"", "&quot;").replace("\n", "&#x0A;").replace("\t", "&#x09;") + "\"";
    }

    /** An xml value may have any number of top-level nodes, so a parser gets it inside one element. */
    static InputSource wrapped(String xml) {
        return new InputSource(new StringReader("<xml>" + xml + "</xml>"));
    }

    static String decode(byte[] bytes, @Nullable Charset recorded) {
        try {
            return recorded == null ? BodyText.decode(bytes, true) : BodyText.decode(bytes, recorded);
        } catch (BrokerException e) {
            throw new BrokerException(
                    SqlErrorNumber.XML_PARSING,
                    "XML parsing: the bytes are not legal in their charset. Unless it is UTF-8, the XML needs a byte order mark or a declaration that names it.",
                    e);
        }
    }

    static String normalized(String xml, boolean keepSpace) {
        XmlText handler = new XmlText(keepSpace);
        try {
            XMLReader reader = Parsers.streaming();
            reader.setFeature("http://xml.org/sax/features/namespace-prefixes", true);
            reader.setProperty("http://xml.org/sax/properties/lexical-handler", handler);
            reader.setContentHandler(handler);
            reader.setErrorHandler(handler);
            reader.parse(wrapped(xml.replaceFirst("^\uFEFF?(\\s*<\\?xml\\s[^>]*\\?>)?", "")));
        } catch (SAXException | IOException e) {
            throw new BrokerException(
                    SqlErrorNumber.XML_PARSING,
                    "XML parsing: "
                            + (xml.contains("<!DOCTYPE") && !(e instanceof SAXParseException)
                                    ? Parsers.HAS_DOCTYPE
                                    : e.getMessage()),
                    e);
        }
        return handler.out.toString();
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) {
        if (depth > Parsers.MAX_DEPTH) {
            throw new BrokerException(SqlErrorNumber.XML_TOO_DEEP, "XML parsing: " + Parsers.TOO_DEEP);
        }
        if (depth++ > 0) {
            markup("<" + name);
            for (int at = 0; at < attributes.getLength(); at++) {
                out.append(attribute(attributes.getQName(at), attributes.getValue(at)));
            }
            tagIsOpen = true;
        }
    }

    @Override
    public void endElement(String uri, String localName, String name) {
        if (tagIsOpen && !hasText()) {
            tagIsOpen = false;
            markup("/>");
            depth--;
        } else {
            markup(--depth > 0 ? "</" + name + ">" : "");
        }
    }

    @Override
    public void characters(char[] characters, int start, int length) {
        text.append(characters, start, length);
    }

    @Override
    public void comment(char[] characters, int start, int length) {
        markup("<!--" + new String(characters, start, length) + "-->");
    }

    @Override
    public void processingInstruction(String target, String data) {
        markup("<?" + target + " " + data + "?>");
    }

    private boolean hasText() {
        return keepSpace ? !text.isEmpty() : !text.toString().isBlank();
    }

    private void markup(String markup) {
        out.append(tagIsOpen ? ">" : "")
                .append(hasText() ? escaped(text.toString()) : "")
                .append(markup);
        text.setLength(0);
        tagIsOpen = false;
    }
}
