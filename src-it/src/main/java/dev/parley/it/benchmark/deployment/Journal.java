package dev.parley.it.benchmark.deployment;

import dev.parley.it.server.Management;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jboss.dmr.ModelNode;

/** The fastest settings known for each kind of Artemis journal. Each gets a broker of its own, and syncs every commit. */
public enum Journal {
    NIO(1, 0),
    ASYNCIO(2, 50_000),
    ASYNCIO_PATIENT(3, 500_000),
    /** The server's own broker, as it ships. */
    STOCK(0, 0);

    public static final List<Journal> TUNED = List.of(NIO, ASYNCIO, ASYNCIO_PATIENT);
    public static final String SOCKETS = "/socket-binding-group=standard-sockets";

    private final int serverId;
    private final int bufferTimeoutNanos;

    Journal(int serverId, int bufferTimeoutNanos) {
        this.serverId = serverId;
        this.bufferTimeoutNanos = bufferTimeoutNanos;
    }

    String label() {
        return "Artemis, " + (this == STOCK ? "stock" : type() + " " + bufferTimeoutNanos / 1000 + " us");
    }

    public String broker() {
        return this == STOCK ? "default" : name().toLowerCase(Locale.ROOT);
    }

    String address() {
        return "/subsystem=messaging-activemq/server=" + broker();
    }

    String adapter() {
        return this == STOCK ? "activemq-ra" : broker() + "-ra";
    }

    String pooledFactory() {
        return this == STOCK ? "java:/JmsXA" : "java:/jms/" + broker() + "/pooled";
    }

    String plainFactory() {
        return this == STOCK ? "java:/ConnectionFactory" : "java:/jms/" + broker() + "/plain";
    }

    /** Without libaio, Artemis falls back to NIO. */
    boolean worksIn(Management server) {
        return server.read(address(), "runtime-journal-type").asString().equals(type());
    }

    void addTo(Management server) {
        List<ModelNode> steps = new ArrayList<>();
        steps.add(add(
                "",
                Map.of(
                        "journal-type",
                        type(),
                        "journal-buffer-timeout",
                        bufferTimeoutNanos,
                        "journal-min-files",
                        10,
                        "journal-pool-files",
                        20,
                        "security-enabled",
                        false)));
        for (String directory : List.of("bindings", "journal", "large-messages", "paging")) {
            steps.add(add("/path=" + directory + "-directory", Map.of("path", broker() + "/" + directory)));
        }
        steps.add(add("/address-setting=#", Map.of("max-size-bytes", 512L << 20))); // No paging.
        Map<String, ?> inVm =
                Map.of("server-id", serverId, "params", ModelNode.fromJSONString("{\"buffer-pooling\": \"false\"}"));
        steps.add(add("/in-vm-acceptor=in-vm", inVm));
        steps.add(add("/in-vm-connector=in-vm", inVm));
        steps.add(add("/connection-factory=plain", factory(plainFactory())));
        steps.add(add("/pooled-connection-factory=" + adapter(), factory(pooledFactory())));
        server.batch(steps);
    }

    /** Returns its JNDI name. */
    String addQueue(Management server, String name) {
        String lookup = "java:/jms/" + name;
        server.execute(add("/jms-queue=" + name, Map.of("entries", list(lookup))));
        return lookup;
    }

    /** Listens on the server's public interface, which is loopback. A broker has at most one such acceptor. */
    public void addAcceptor(Management server, String name, int port, ModelNode parameters) {
        server.batch(List.of(
                Management.request(
                        SOCKETS + "/socket-binding=" + broker(), "add", Map.of("port", port, "fixed-port", true)),
                add("/remote-acceptor=" + name, transport(parameters))));
    }

    /** The attributes of an acceptor or a connector on the socket binding that has this broker's name. */
    public Map<String, ?> transport(ModelNode parameters) {
        return Map.of("socket-binding", broker(), "params", parameters);
    }

    public ModelNode add(String child, Map<String, ?> attributes) {
        return Management.request(address() + child, "add", attributes);
    }

    private String type() {
        return this == NIO ? "NIO" : "ASYNCIO";
    }

    private static Map<String, ?> factory(String lookup) {
        return Map.of("entries", list(lookup), "connectors", list("in-vm"));
    }

    public static ModelNode list(String element) {
        ModelNode list = new ModelNode();
        list.add(element);
        return list;
    }
}
