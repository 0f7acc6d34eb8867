package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.SequenceInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;

/** XML that may have several top-level elements, streamed to a parser inside one root of ours, with no copy made. */
final class Fragment {

    private static final String ROOT = "parley-fragment";
    private static final String OPEN = "<" + ROOT + ">";
    private static final String CLOSE = "</" + ROOT + ">";
    private static final int HEAD = 1024;
    private static final Pattern DECLARATION = Pattern.compile("<\\?xml\\s[\\s!-=?-~]*\\?>");
    private static final Pattern ENCODING = Pattern.compile("encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

    private final byte[] bytes;
    private final int start;
    private final String head;
    private final String declaration;
    private final Charset charset;

    Fragment(byte[] bytes, boolean utf8Text) {
        TextEncoding detected = TextEncoding.detect(bytes);
        TextEncoding encoding = utf8Text && !detected.charset().equals(UTF_8) ? TextEncoding.PLAIN_UTF_8 : detected;
        this.bytes = bytes;
        start = encoding.markLength();
        head = new String(bytes, start, Math.min(bytes.length - start, HEAD), encoding.charset());
        Matcher found = DECLARATION.matcher(head);
        declaration = found.lookingAt() ? found.group() : "";
        charset = !utf8Text && encoding.equals(TextEncoding.PLAIN_UTF_8) ? declaredCharset() : encoding.charset();
    }

    /** A parser that is given characters pays no heed to the encoding in the declaration. */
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
        // Inside a root the parser has no words of its own for this.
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

    /** Declarations often outlive a conversion to UTF-8, so one counts only if it fits how it was itself written. */
    private Charset declaredCharset() {
        Matcher name = ENCODING.matcher(declaration);
        if (!name.find() || !Charset.isSupported(name.group(1))) {
            return UTF_8;
        }
        Charset declared = Charset.forName(name.group(1));
        return declared.canEncode() && Arrays.equals(OPEN.getBytes(declared), OPEN.getBytes(UTF_8)) ? declared : UTF_8;
    }
}
