package dev.parley.admin.socket;

import dev.parley.admin.terminal.ScriptFiles;
import java.util.List;

/** A command that reads scripts. A broker that runs the command may read these files of the user's, and no others. */
public interface ReadsScripts {

    /** The files and folders that the arguments name, and {@link ScriptFiles#STANDARD_INPUT} if that is read. */
    List<String> scripts();
}
