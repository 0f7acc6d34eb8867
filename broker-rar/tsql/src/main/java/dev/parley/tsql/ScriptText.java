package dev.parley.tsql;

import dev.parley.engine.xml.TextEncoding;

/** The text of a script, however it was saved. */
final class ScriptText {

    private ScriptText() {}

    static String decode(String fileName, byte[] content) {
        TextEncoding encoding = TextEncoding.detect(content);
        return encoding.decodeFile(content).orElseGet(() -> {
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
