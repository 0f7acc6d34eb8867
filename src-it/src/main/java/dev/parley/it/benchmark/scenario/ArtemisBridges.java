package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.server.Management;
import dev.parley.it.server.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jboss.dmr.ModelNode;

/** Artemis's core bridges over TLS, from each journal's broker to its twin in another server. */
final class ArtemisBridges {
    private static final String PASSWORD = "benchmark";

    private final Path keys;
    private final Map<Journal, Integer> ports = new EnumMap<>(Journal.class);

    ArtemisBridges(Path directory) {
        keys = directory.resolve("bridge.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                keys.toString(),
                "-storepass",
                PASSWORD));
        command.addAll(List.of(
                "-genkeypair -keyalg RSA -dname CN=localhost -ext SAN=ip:127.0.0.1,dns:localhost".split(" ", -1)));
        try {
            if (new ProcessBuilder(command).start().onExit().join().exitValue() != 0) {
                throw new IllegalStateException("This has failed: " + command);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void accept(Management far) {
        for (Journal journal : Journal.TUNED) {
            journal.addAcceptor(far, "tls", port(journal), tls("keyStore"));
        }
    }

    void connect(Management near) {
        for (Journal journal : Journal.TUNED) {
            near.batch(List.of(
                    Management.request(
                            Journal.SOCKETS + "/remote-destination-outbound-socket-binding=" + journal.broker(),
                            "add",
                            Map.of("host", "127.0.0.1", "port", port(journal))),
                    journal.add("/remote-connector=tls", journal.transport(tls("trustStore")))));
        }
    }

    static void add(Management near, Journal journal, String queue) {
        near.execute(journal.add(
                "/bridge=" + queue,
                Map.of(
                        "queue-name",
                        "jms.queue." + queue,
                        "static-connectors",
                        Journal.list("tls"),
                        "use-duplicate-detection",
                        true)));
    }

    private ModelNode tls(String store) {
        ModelNode parameters = new ModelNode();
        parameters.get("sslEnabled").set("true");
        parameters.get(store + "Path").set(keys.toString());
        parameters.get(store + "Password").set(PASSWORD);
        return parameters;
    }

    private int port(Journal journal) {
        return ports.computeIfAbsent(journal, any -> Ports.reserve().http());
    }
}
