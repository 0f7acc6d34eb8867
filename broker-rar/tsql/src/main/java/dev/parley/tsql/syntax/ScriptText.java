package dev.parley.tsql.syntax;

import dev.parley.engine.text.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;

/** The text of a script file. Bytes that do not decode are refused by {@link BatchSplitter}, which knows the comments. */
public final class ScriptText {

    private ScriptText() {}

    /**
     * Stops reading at the limit of size.
     *
     * @param unmarked the encoding of a file that has no byte order mark
     */
    public static String read(String fileName, InputStream content, Charset unmarked) throws IOException {
        byte[] bytes = content.readNBytes(ScriptSize.LONGEST + 1);
        ScriptSize.requireLength(bytes.length, "The file", new ScriptPosition(fileName, 1, 1));
        return TextFiles.decode(bytes, unmarked);
    }

    static ScriptError undecoded(ScriptPosition at) {
        return wrongEncoding(at, "The bytes here are not text in the script's encoding.", "windows-1252");
    }

    /** UTF-16 that has no byte order mark is often legal UTF-8, with a NUL beside each ASCII character. */
    static ScriptError nul(ScriptPosition at) {
        return wrongEncoding(at, "There is a NUL here, as when UTF-16 has no byte order mark.", "UTF-16LE");
    }

    private static ScriptError wrongEncoding(ScriptPosition at, String cause, String example) {
        return at.error(
                SqlErrorNumber.SYNTAX,
                cause + " Save the script as UTF-8, or name its encoding, such as " + example
                        + ", with --encoding on the command line or the setting scriptEncoding for a deployment.");
    }
}
