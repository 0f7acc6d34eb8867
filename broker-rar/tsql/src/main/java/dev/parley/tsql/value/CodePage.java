package dev.parley.tsql.value;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.BrokerException;
import dev.parley.engine.xml.BodyEncoding;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * How char and varchar hold text, which their collation decides. Parley supports Windows-1252 and UTF-8. In any other
 * code page it supports ASCII, and refuses other characters.
 *
 * @param name as an error gives it
 */
public record CodePage(Charset charset, String name) {

    static final CodePage DEFAULT = new CodePage(BodyEncoding.WINDOWS_1252, "Windows-1252");
    static final CodePage UNICODE = new CodePage(UTF_8, "UTF-8");

    private static final Pattern WESTERN =
            Pattern.compile("(DATABASE|CATALOG)_DEFAULT|SQL_.*_CP1_.*|(LATIN1_GENERAL|FRENCH"
                    + "|GERMAN_PHONEBOOK|(MODERN|TRADITIONAL)_SPANISH|DANISH_NORWEGIAN|FINNISH_SWEDISH|ICELANDIC)_.*");
    private static final String WESTERN_CHARACTERS = westernCharacters();

    static CodePage of(String collation) {
        String key = collation.toUpperCase(Locale.ROOT);
        if (key.endsWith("_UTF8")) {
            return UNICODE;
        }
        return WESTERN.matcher(key).matches() ? DEFAULT : new CodePage(US_ASCII, collation);
    }

    /** Encodes text, with a question mark for each character that the code page lacks. */
    byte[] encode(String text) {
        if (equals(DEFAULT)) {
            byte[] bytes = new byte[text.length()];
            for (int at = 0; at < bytes.length; at++) {
                char c = text.charAt(at);
                int code = c < 0x80 ? c : WESTERN_CHARACTERS.indexOf(c);
                bytes[at] = (byte) (code < 0 ? '?' : code);
            }
            return bytes;
        }
        if (!equals(UNICODE) && !charset.newEncoder().canEncode(text)) {
            throw unsupported();
        }
        return text.getBytes(charset);
    }

    String decode(byte[] bytes) {
        if (equals(DEFAULT)) {
            StringBuilder text = new StringBuilder(bytes.length);
            for (byte code : bytes) {
                text.append(WESTERN_CHARACTERS.charAt(code & 0xFF));
            }
            return text.toString();
        }
        ByteBuffer in = ByteBuffer.wrap(bytes);
        try {
            return charset.newDecoder().decode(in).toString();
        } catch (CharacterCodingException e) {
            throw equals(UNICODE)
                    ? new BrokerException(
                            SqlErrorNumber.CONVERSION_FAILED,
                            "The bytes are not legal UTF-8 at offset %d, so they cannot be a varchar with a _UTF8 collation. Keep them as varbinary."
                                    .formatted(in.position()),
                            e)
                    : unsupported();
        }
    }

    /**
     * Whether the code page has every character of the text. For Windows-1252 it copies nothing, as the text may be
     * large.
     */
    boolean keeps(String text) {
        return equals(DEFAULT)
                ? text.chars().allMatch(c -> c < 0x80 || WESTERN_CHARACTERS.indexOf(c) >= 0)
                : charset.newEncoder().canEncode(text);
    }

    /** The text as this code page gives it back. */
    String narrowed(String text) {
        return decode(encode(text));
    }

    /** The whole characters at the start that fit in so many bytes. */
    String prefix(String text, int size) {
        if (!equals(UNICODE) || size == SqlType.MAX) {
            return text.substring(0, Math.min(size, text.length()));
        }
        CharBuffer characters = CharBuffer.wrap(text);
        charset.newEncoder().encode(characters, ByteBuffer.allocate(size), true);
        return text.substring(0, characters.position());
    }

    private BrokerException unsupported() {
        return new BrokerException(
                SqlErrorNumber.NOT_SUPPORTED,
                "The code page of collation %s is not supported beyond ASCII. Use nvarchar, or a _UTF8 collation."
                        .formatted(name));
    }

    /** Windows reads the five unassigned codes as control characters, where the JDK would lose them. */
    private static String westernCharacters() {
        StringBuilder page = new StringBuilder();
        for (int code = 0; code < 256; code++) {
            char c = new String(new byte[] {(byte) code}, BodyEncoding.WINDOWS_1252).charAt(0);
            page.append(c == '\uFFFD' ? (char) code : c);
        }
        return page.toString();
    }
}
