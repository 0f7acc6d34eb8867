package dev.parley.runtime.broker;

import dev.parley.BrokerException;
import dev.parley.engine.Engine;
import dev.parley.engine.catalog.Definitions;
import dev.parley.tsql.Script;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.UnaryOperator;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds scripts of definitions and runs them against the catalog. Thread-safe. */
public final class DefinitionScripts {

    private static final Logger LOG = LoggerFactory.getLogger(DefinitionScripts.class);
    private static final String RESOURCE = "META-INF/parley.sql";

    private final Engine engine;
    private final Set<ClassLoader> applied =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    DefinitionScripts(Engine engine) {
        this.engine = engine;
    }

    /** Applies an application's scripts, if it has any, unless that has been done. Cheap after the first time. */
    public void applyOnce(ClassLoader application) {
        if (!applied.contains(application)) {
            List<Script> scripts = find(application);
            if (!scripts.isEmpty()) {
                apply(scripts);
            }
            applied.add(application);
        }
    }

    public void applyRequired(ClassLoader application) {
        List<Script> scripts = find(application);
        if (scripts.isEmpty()) {
            throw new BrokerException(
                    BrokerException.CONFIGURATION,
                    "There is no " + RESOURCE + " on the application's class path. With Maven, put it under"
                            + " src/main/resources.");
        }
        apply(scripts);
        applied.add(application);
    }

    public void apply(Path script) {
        try {
            apply(List.of(Script.read(script.toString(), Files.readAllBytes(script))));
        } catch (IOException e) {
            throw unreadable(script, e);
        }
    }

    public void execute(String statements) {
        change(Script.parse("statements", statements)::execute);
    }

    private void apply(List<Script> scripts) {
        change(current -> Script.apply(scripts, current));
    }

    private void change(UnaryOperator<Definitions> edit) {
        engine.requireOpen();
        long before = engine.catalogs().current().version();
        long after = engine.catalogs().change(edit).version();
        if (after != before) {
            LOG.info("Parley's definitions are now at version {}.", after);
        }
    }

    private static List<Script> find(ClassLoader application) {
        // By address, as a loader can list one file twice.
        Map<String, Script> scripts = new LinkedHashMap<>();
        try {
            for (URL url : Collections.list(application.getResources(RESOURCE))) {
                URLConnection connection = url.openConnection();
                // A cached jar would stay open, and be read again after a redeployment.
                connection.setUseCaches(false);
                try (InputStream in = connection.getInputStream()) {
                    scripts.put(url.toString(), Script.read(url.getPath(), in.readAllBytes()));
                }
            }
        } catch (IOException e) {
            throw unreadable(RESOURCE, e);
        }
        return List.copyOf(scripts.values());
    }

    private static BrokerException unreadable(Object script, IOException cause) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "The script " + script + " cannot be read: " + cause + ". Check its path and permissions.",
                cause);
    }
}
