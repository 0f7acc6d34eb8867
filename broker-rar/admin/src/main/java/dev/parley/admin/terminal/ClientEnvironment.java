package dev.parley.admin.terminal;

import dev.parley.engine.text.TextFiles;
import dev.parley.tsql.syntax.ScriptEnvironment;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.List;

/** The standard input, script files and variables of the user who gave a command, who may be in another process. */
public interface ClientEnvironment extends ScriptEnvironment {

    /** Opens standard input, once, as {@link TextFiles#reader} does. */
    Reader input(Charset unmarked) throws IOException;

    /** The user's name in the operating system. */
    String user();

    /** As {@link ScriptFiles#text}. */
    String script(String file, Charset unmarked);

    /** As {@link ScriptFiles#under}. */
    List<String> scriptsUnder(String argument);

    /** The environment of this process. */
    record Own(InputStream in) implements ClientEnvironment {

        @Override
        public Reader input(Charset unmarked) throws IOException {
            return TextFiles.reader(in, unmarked);
        }

        @Override
        public String user() {
            return System.getProperty("user.name", "?");
        }

        @Override
        public String script(String file, Charset unmarked) {
            return ScriptFiles.text(file, unmarked);
        }

        @Override
        public List<String> scriptsUnder(String argument) {
            return ScriptFiles.under(argument);
        }
    }
}
