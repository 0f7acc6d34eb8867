package dev.parley.admin.socket;

import dev.parley.admin.terminal.ScriptFiles;
import java.util.List;

/** A command that reads scripts. A broker that runs it is given these, and nothing else of the user's. */
public interface ReadsScripts {

    /** The files and folders that the arguments name, and {@link ScriptFiles#STANDARD_INPUT} if that is read. */
    List<String> scripts();
}
