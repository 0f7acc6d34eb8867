package dev.parley.engine.xml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The charset that XML gives itself by its byte order mark or declaration (XML 1.0, appendix F), or else UTF-8.
 *
 * @param markLength the number of bytes that a byte order mark takes at the start
 */
public record XmlEncoding(Charset charset, int markLength) {

    static final Pattern DECLARATION = Pattern.compile("<\\?xml\\s[\\s!-=?-~]*\\?>");

    private static final String MARK = "\uFEFF";
    private static final int HEAD = 1024;
    private static final Pattern MARKUP = Pattern.compile("\\s*<");
    private static final Pattern ENCODING = Pattern.compile("encoding\\s*=\\s*[\"']([A-Za-z][\\w.-]*)");

    /**
     * Reads the start of some bytes.
     *
     * @param knownXml whether they can be nothing but XML. As XML holds no NUL, the width of its first character then
     *     tells UTF-16 without a mark or a declaration
     */
    public static XmlEncoding of(byte[] bytes, boolean knownXml) {
        for (Charset wide : List.of(UTF_16LE, UTF_16BE)) {
            XmlEncoding encoding = in(wide, bytes);
            boolean marked = encoding.markLength > 0;
            Pattern start = marked || knownXml ? MARKUP : DECLARATION;
            if ((marked && knownXml) || start.matcher(encoding.head(bytes)).lookingAt()) {
                return encoding;
            }
        }
        XmlEncoding narrow = in(UTF_8, bytes);
        return narrow.markLength > 0 ? narrow : new XmlEncoding(declared(narrow.head(bytes)), 0);
    }

    /** For XML whose sender may have recorded a charset, which then overrules the declaration. */
    static XmlEncoding of(byte[] xml, @Nullable Charset recorded) {
        return recorded == null || recorded.equals(UTF_16) ? of(xml, true) : in(recorded, xml);
    }

    /** The first characters after the mark. */
    String head(byte[] bytes) {
        return new String(bytes, markLength, Math.min(bytes.length - markLength, HEAD), charset);
    }

    private static XmlEncoding in(Charset charset, byte[] bytes) {
        byte[] mark = MARK.getBytes(charset);
        boolean marked = bytes.length >= mark.length && new String(bytes, 0, mark.length, charset).equals(MARK);
        return new XmlEncoding(charset, marked ? mark.length : 0);
    }

    /**
     * The declared charset, if the declaration itself could be written in it. Declarations often survive a conversion
     * to UTF-8.
     */
    private static Charset declared(String head) {
        Matcher declaration = DECLARATION.matcher(head);
        Matcher name = ENCODING.matcher(declaration.lookingAt() ? declaration.group() : "");
        if (!name.find() || !Charset.isSupported(name.group(1))) {
            return UTF_8;
        }
        Charset declared = Charset.forName(name.group(1));
        return declared.canEncode() && Arrays.equals("<?xml".getBytes(declared), "<?xml".getBytes(UTF_8))
                ? declared
                : UTF_8;
    }
}
