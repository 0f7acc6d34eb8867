package dev.parley.engine.xml;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;

/** XML that may have several top-level elements, streamed to a parser inside one root of ours, with no copy made. */
final class XmlFragment {

    private static final String ROOT = "parley-fragment";
    private static final String OPEN = "<" + ROOT + ">";
    private static final String CLOSE = "</" + ROOT + ">";

    private final byte[] bytes;
    private final int start;
    private final String head;
    private final String declaration;
    private final Charset charset;

    XmlFragment(byte[] bytes, @Nullable Charset recorded) {
        XmlEncoding encoding = XmlEncoding.of(bytes, recorded);
        this.bytes = bytes;
        start = encoding.markLength();
        head = encoding.head(bytes);
        Matcher found = XmlEncoding.DECLARATION.matcher(head);
        declaration = found.lookingAt() ? found.group() : "";
        charset = encoding.charset();
    }

    /** A parser that is given characters ignores the encoding in the declaration. */
    InputSource source() {
        int content = start + declaration.getBytes(charset).length;
        List<InputStream> parts = List.of(
                new ByteArrayInputStream((declaration + OPEN).getBytes(charset)),
                new ByteArrayInputStream(bytes, content, bytes.length - content),
                new ByteArrayInputStream(CLOSE.getBytes(charset)));
        InputStream whole = new SequenceInputStream(Collections.enumeration(parts));
        return new InputSource(new InputStreamReader(whole, charset.newDecoder()));
    }

    /** What a parser's failure says about the fragment, with our root left out of the words and the position. */
    String complaint(Exception failure) {
        if (failure instanceof CharacterCodingException) {
            return "The bytes are not legal " + charset.name() + ".";
        }
        if (failure instanceof SAXParseException located) {
            String words = String.valueOf(failure.getMessage());
            return position(located) + (words.contains(ROOT) ? "An end tag has no start tag." : words);
        }
        // Inside the added root, the parser's own message for a DOCTYPE does not name the cause.
        if (failure instanceof SAXException && head.contains("<!DOCTYPE")) {
            return Parsers.HAS_DOCTYPE;
        }
        return String.valueOf(failure.getMessage());
    }

    private String position(SAXParseException failure) {
        boolean besideRoot =
                failure.getLineNumber() == Math.max(1, declaration.lines().count());
        int column = failure.getColumnNumber() - (besideRoot ? OPEN.length() : 0);
        return "Line " + failure.getLineNumber() + ", column " + Math.max(1, column) + ": ";
    }
}
