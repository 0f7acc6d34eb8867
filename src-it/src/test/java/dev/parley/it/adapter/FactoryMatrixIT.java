package dev.parley.it.adapter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.it.adapter.factories.MatrixServlet;
import dev.parley.it.server.Build;
import dev.parley.it.server.Http;
import dev.parley.it.server.Management;
import dev.parley.it.server.WildFly;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.dmr.ModelNode;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A session joins its thread's JTA transaction or throws, however its factory was made and whatever is kept. */
class FactoryMatrixIT {
    private static final Map<String, String> DEFINITIONS = Map.of(
            "dialogs", "dev.parley.adapter.ParleyManagedConnectionFactory",
            "jms", "dev.parley.adapter.JmsManagedConnectionFactory");

    /** An activation that an administrator adds, with a factory for dialogs and one for JMS. */
    private record Pool(String name, String support, Map<String, String> attributes) {
        Stream<String> factories() {
            return DEFINITIONS.keySet().stream().sorted().map(this::factory);
        }

        String factory(String api) {
            return "java:/" + api + "/" + name;
        }
    }

    private static final List<Pool> JOINING = List.of(
            new Pool("plain", "XATransaction", Map.of()),
            new Pool("tracked", "XATransaction", Map.of("tracking", "true")),
            new Pool("untracked", "XATransaction", Map.of("tracking", "false")),
            new Pool("interleaved", "XATransaction", Map.of("interleaving", "true")),
            new Pool("local", "LocalTransaction", Map.of()));
    private static final Pool UNTRANSACTED = new Pool("untransacted", "NoTransaction", Map.of());

    private static WildFly server;

    @BeforeAll
    static void boot() {
        server = new WildFly("factories");
        Management management = server.start().management();
        JOINING.forEach(FactoryMatrixIT::add);
        add(UNTRANSACTED);
        management.deploy(Build.rar());
        management.deploy(Archives.war("matrix")
                .addPackage(MatrixServlet.class.getPackage())
                .addAsResource(new StringAsset("""
                        CREATE QUEUE Input; CREATE SERVICE Input ON QUEUE Input ([DEFAULT]);
                        CREATE QUEUE Output; CREATE SERVICE Output ON QUEUE Output ([DEFAULT]);
                        """), Archives.SCRIPT));
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    static Stream<String> joining() {
        return Stream.concat(
                Stream.of(
                        "java:/parley/ConnectionFactory",
                        "java:/parley/JmsConnectionFactory",
                        "java:app/dialogs/defined",
                        "java:app/jms/defined"),
                JOINING.stream().flatMap(Pool::factories));
    }

    static Stream<String> untransacted() {
        return Stream.concat(
                Stream.of("java:app/dialogs/untransacted", "java:app/jms/untransacted"), UNTRANSACTED.factories());
    }

    @ParameterizedTest
    @MethodSource("joining")
    void sendsAndReceivesCommitAndRollBackWithJta(String factory) {
        assertThat(outcomes(factory)).allMatch(line -> line.endsWith(": sent [1a, 3b], left [c], refused []"));
    }

    @ParameterizedTest
    @MethodSource("untransacted")
    void aFactoryThatCannotJoinRefusesToWorkInsideJta(String factory) {
        assertThat(outcomes(factory))
                .allMatch(line -> line.contains(": sent [], left [a, b, c], refused [")
                        && line.contains("has no transaction support"));
    }

    private static List<String> outcomes(String factory) {
        int logged = server.log().length();
        List<String> lines = Http.body(server.http().get("/matrix/run?factory=" + factory))
                .lines()
                .toList();
        assertThat(lines).hasSize(factory.matches("(?i).*jms.*") ? 18 : 6);
        // The pool reports each handle that outlives its transaction.
        assertThat(server.log().substring(logged)).as("after %s", lines).doesNotContain("IJ000315");
        return lines;
    }

    private static void add(Pool pool) {
        String adapter = "/subsystem=resource-adapters/resource-adapter=" + pool.name();
        List<ModelNode> requests = new ArrayList<>();
        requests.add(Management.request(
                adapter, "add", Map.of("archive", "parley.rar", "transaction-support", pool.support())));
        DEFINITIONS.forEach((api, definition) -> {
            Map<String, String> attributes = new HashMap<>(pool.attributes());
            attributes.put("class-name", definition);
            attributes.put("jndi-name", pool.factory(api));
            requests.add(
                    Management.request(adapter + "/connection-definitions=" + pool.name() + api, "add", attributes));
        });
        server.management().batch(requests);
    }
}
