package dev.parley.tsql.syntax;

import dev.parley.engine.xml.TextEncoding;
import java.io.IOException;
import java.io.InputStream;

/** The text of a script, however it was saved. */
public final class ScriptText {

    private ScriptText() {}

    /** As {@link #decode}. It stops reading at the limit of size. */
    public static String read(String fileName, InputStream content) throws IOException {
        return decode(fileName, content.readNBytes(ScriptSize.LONGEST + 1));
    }

    /** Reads UTF-8 or UTF-16, with or without a byte order mark, or Windows-1252. */
    public static String decode(String fileName, byte[] content) {
        ScriptSize.requireLength(content.length, "The file", new Position(fileName, 1, 1));
        TextEncoding encoding = TextEncoding.detect(content);
        return encoding.decodeFile(content).orElseGet(() -> {
            String text = new String(content, encoding.charset()).replaceFirst("^\uFEFF", "");
            String before =
                    text.substring(0, Math.max(0, text.indexOf('\uFFFD'))).replaceAll("\r\n?", "\n");
            int line = 1 + (int) before.chars().filter(c -> c == '\n').count();
            throw new Position(fileName, line, before.length() - before.lastIndexOf('\n'))
                    .error(
                            ScriptError.SYNTAX,
                            "The file starts as " + encoding.charset() + ", but these bytes are not legal in it."
                                    + " Save it again as UTF-8.");
        });
    }
}
