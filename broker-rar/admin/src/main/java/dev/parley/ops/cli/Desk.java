package dev.parley.ops.cli;

import dev.parley.tsql.syntax.Surroundings;
import java.util.List;

/** The files and variables of whoever gave a command. By default they are those of this process. */
interface Desk extends Surroundings {

    /** As {@link ScriptFiles#text}. */
    default String script(String file) {
        return ScriptFiles.text(file);
    }

    /** As {@link ScriptFiles#under}. */
    default List<String> scriptsUnder(String argument) {
        return ScriptFiles.under(argument);
    }
}
