package dev.parley.tsql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.xml.TextEncoding;
import java.nio.charset.Charset;

/** The text of a script, however it was saved. */
final class ScriptText {

    private ScriptText() {}

    static String decode(String fileName, byte[] content) {
        TextEncoding encoding = TextEncoding.detect(content);
        return encoding.decode(content).orElseGet(() -> {
            if (encoding.markLength() == 0 && encoding.charset().equals(UTF_8)) {
                return new String(content, Charset.forName("windows-1252"));
            }
            String text = normalize(new String(content, encoding.charset()));
            String before = text.substring(0, Math.max(0, text.indexOf('\uFFFD')));
            int line = 1 + (int) before.chars().filter(c -> c == '\n').count();
            throw new Position(fileName, line, before.length() - before.lastIndexOf('\n'))
                    .error(
                            Position.SYNTAX,
                            "The file starts as " + encoding.charset() + ", but these bytes are not legal in it."
                                    + " Save it again as UTF-8.");
        });
    }

    static String normalize(String text) {
        return text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n');
    }
}
