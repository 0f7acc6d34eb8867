package dev.parley.tsql.syntax;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What a script takes from the process of whoever runs it, which need not be the broker's. */
public interface ScriptEnvironment {

    /** The environment of this process. */
    ScriptEnvironment OWN = new ScriptEnvironment() {};

    /** A system property, or else an environment variable. */
    default @Nullable String variable(String name) {
        return System.getProperty(name, System.getenv(name));
    }

    /** The file that a name means, which starts from the working directory if it is relative. */
    default Path path(String name) {
        return Path.of(name);
    }
}
