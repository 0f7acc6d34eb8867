package dev.parley.runtime.script;

import dev.parley.BrokerException;
import dev.parley.engine.node.Lifecycle;
import dev.parley.engine.security.Caller;
import dev.parley.tsql.Script;
import dev.parley.tsql.deploy.DefinitionScript;
import dev.parley.tsql.run.ScriptSession;
import dev.parley.tsql.session.ScriptBroker;
import dev.parley.tsql.syntax.ScriptText;
import dev.parley.tsql.syntax.ScriptVariables;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds scripts of definitions and runs them against the catalog. Thread-safe. */
public final class DefinitionScripts {

    private static final Logger LOG = LoggerFactory.getLogger(DefinitionScripts.class);
    private static final String RESOURCE = "META-INF/parley.sql";

    private final Lifecycle lifecycle;
    private final ScriptBroker broker;
    private final ScriptWaits waits;
    private final Charset encoding;
    private final Set<List<String>> reported = ConcurrentHashMap.newKeySet();
    private final Set<ClassLoader> applied =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    /** {@code encoding} is that of the files that have no byte order mark. */
    public DefinitionScripts(Lifecycle lifecycle, ScriptBroker broker, ScriptWaits waits, Charset encoding) {
        this.lifecycle = lifecycle;
        this.broker = broker;
        this.waits = waits;
        this.encoding = encoding;
    }

    /** Applies an application's scripts, if it has any, unless that has been done. Cheap after the first time. */
    public void applyOnce(ClassLoader application) {
        if (!applied.contains(application)) {
            List<DefinitionScript> scripts = find(application);
            if (!scripts.isEmpty()) {
                apply(scripts);
            }
            applied.add(application);
        }
    }

    public void applyRequired(ClassLoader application) {
        List<DefinitionScript> scripts = find(application);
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
        try (InputStream in = Files.newInputStream(script)) {
            apply(List.of(read(script.toString(), in)));
        } catch (IOException e) {
            throw unreadable(script, e);
        }
    }

    public void execute(String statements) {
        execute(statements, Caller.OWNER);
    }

    public void execute(String statements, Caller caller) {
        change(() -> ScriptSession.define(broker, caller, waits, new LoggedOutput(), "statements", statements));
    }

    private void apply(List<DefinitionScript> scripts) {
        change(() ->
                broker.catalogs().change(current -> Script.apply(scripts, current, broker.newDefinitionContext())));
        for (DefinitionScript script : scripts) {
            // Several class loaders of one application can each find the script.
            if (reported.add(List.of(script.fileName(), script.fingerprint()))) {
                script.passedOver().forEach(notice -> LOG.info("{}", notice));
                script.toPort().forEach(notice -> LOG.warn("{}", notice));
            }
        }
    }

    private void change(Runnable edit) {
        lifecycle.requireOpen();
        long before = broker.catalogs().current().version();
        edit.run();
        long after = broker.catalogs().current().version();
        if (after != before) {
            LOG.info("Parley's definitions are now at version {}.", after);
        }
    }

    private List<DefinitionScript> find(ClassLoader application) {
        // The scripts are keyed by URL, since a class loader can list one file twice.
        Map<String, DefinitionScript> scripts = new LinkedHashMap<>();
        try {
            for (URL url : Collections.list(application.getResources(RESOURCE))) {
                URLConnection connection = url.openConnection();
                // A cached jar would stay open, and be read again after a redeployment.
                connection.setUseCaches(false);
                try (InputStream in = connection.getInputStream()) {
                    scripts.put(url.toString(), read(url.getPath(), in));
                }
            }
        } catch (IOException e) {
            throw unreadable(RESOURCE, e);
        }
        return List.copyOf(scripts.values());
    }

    private DefinitionScript read(String name, InputStream content) throws IOException {
        return Script.parse(name, ScriptText.read(name, content, encoding), new ScriptVariables(Map.of()));
    }

    private static BrokerException unreadable(Object script, IOException cause) {
        return new BrokerException(
                BrokerException.CONFIGURATION,
                "The script " + script + " cannot be read: " + cause + ". Check its path and permissions.",
                cause);
    }
}
