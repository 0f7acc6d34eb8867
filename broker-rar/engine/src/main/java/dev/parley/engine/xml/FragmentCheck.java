package dev.parley.engine.xml;

import dev.parley.engine.error.ErrorNumber;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Optional;
import javax.xml.validation.ValidatorHandler;
import org.jspecify.annotations.Nullable;
import org.xml.sax.Attributes;
import org.xml.sax.ContentHandler;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.XMLReader;
import org.xml.sax.helpers.DefaultHandler;
import org.xml.sax.helpers.LocatorImpl;

/** A reusable parser that shows a validator each top-level element as a document. For one thread at a time. */
public final class FragmentCheck extends DefaultHandler {

    private static final ContentHandler NO_VALIDATOR = new DefaultHandler();

    private final XMLReader parser = Parsers.streaming();
    private final ContentHandler validator;
    private Locator locator = new LocatorImpl();
    private @Nullable SAXParseException violation;
    private int depth;
    private boolean inDocument;
    private boolean sawElement;
    private long bytesRead;

    public FragmentCheck(SchemaSet.@Nullable Compiled compiled) {
        parser.setContentHandler(this);
        parser.setErrorHandler(this);
        if (compiled == null) {
            validator = NO_VALIDATOR;
        } else {
            ValidatorHandler handler = compiled.schema.newValidatorHandler();
            handler.setErrorHandler(this);
            if (compiled.counts != null) {
                handler.setContentHandler(new OccurrenceCheck(
                        compiled.counts,
                        handler.getTypeInfoProvider(),
                        complaint -> error(new SAXParseException(complaint, locator))));
            }
            validator = handler;
        }
    }

    public Optional<Rejection> check(byte[] body, @Nullable Charset recorded) {
        bytesRead += body.length;
        depth = 0;
        inDocument = false;
        sawElement = false;
        violation = null;
        XmlFragment fragment = new XmlFragment(body, recorded);
        try {
            parser.parse(fragment.source());
        } catch (SAXException | IOException e) {
            return Optional.of(new Rejection(ErrorNumber.MALFORMED_XML, fragment.complaint(e)));
        }
        return Optional.ofNullable(violation)
                .map(first -> new Rejection(ErrorNumber.VALIDATION_FAILED, fragment.complaint(first)));
    }

    public long bytesRead() {
        return bytesRead;
    }

    @Override
    public void setDocumentLocator(Locator current) {
        locator = current;
    }

    @Override
    public void startPrefixMapping(String prefix, String uri) throws SAXException {
        document().startPrefixMapping(prefix, uri);
    }

    @Override
    public void startElement(String uri, String localName, String name, Attributes attributes) throws SAXException {
        if (depth > Parsers.MAX_DEPTH) {
            throw new SAXParseException(Parsers.TOO_DEEP, locator);
        }
        if (depth++ > 0) {
            sawElement = true;
            document().startElement(uri, localName, name, attributes);
        }
    }

    @Override
    public void endElement(String uri, String localName, String name) throws SAXException {
        if (--depth > 0) {
            document().endElement(uri, localName, name);
        }
        if (depth == 1) {
            document().endDocument();
            inDocument = false;
        }
    }

    @Override
    public void characters(char[] text, int start, int length) throws SAXException {
        if (depth > 1) {
            document().characters(text, start, length);
        } else if (!new String(text, start, length).trim().isEmpty()) {
            throw new SAXParseException("There is text outside any element.", locator);
        }
    }

    @Override
    public void endDocument() throws SAXException {
        if (!sawElement) {
            throw new SAXException("There is no element.");
        }
    }

    /** Parsing goes on after a schema violation, as malformed XML is reported in preference to it. */
    @Override
    public void error(SAXParseException found) {
        if (violation == null) {
            violation = found;
        }
    }

    private ContentHandler document() throws SAXException {
        if (violation != null) {
            return NO_VALIDATOR;
        }
        if (!inDocument) {
            inDocument = true;
            validator.setDocumentLocator(locator);
            validator.startDocument();
        }
        return validator;
    }
}
