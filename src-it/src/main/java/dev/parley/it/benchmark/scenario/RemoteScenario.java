package dev.parley.it.benchmark.scenario;

import dev.parley.it.benchmark.app.JmsSink;
import dev.parley.it.benchmark.app.ParleySink;
import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.deployment.Application;
import dev.parley.it.benchmark.deployment.Deployment;
import dev.parley.it.benchmark.deployment.JmsSide;
import dev.parley.it.benchmark.deployment.Journal;
import dev.parley.it.benchmark.deployment.ParleyAdmin;
import dev.parley.it.benchmark.deployment.ParleySide;
import dev.parley.it.benchmark.deployment.TunedServers;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.server.Ports;
import dev.parley.it.server.WildFly;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One server's backlog crosses a TLS connection to another's listener, which commits each message on its own. */
public final class RemoteScenario implements Scenario {
    private final WildFly far = new WildFly("benchmark-remote-far");
    private final ArtemisBridges bridges = new ArtemisBridges(far.directory());
    private final Ports ports = Ports.reserve();
    private final List<Deployment> targets = new ArrayList<>();

    @Override
    public List<Journal> start(WildFly near) {
        Stream.of(near, far)
                .forEach(server ->
                        server.property("parley.keyFile", server.directory().resolve("parley.key")));
        TunedServers.start(far, bridges::accept);
        List<Journal> journals = TunedServers.start(near, bridges::connect);
        Stream.of(near, far).forEach(RemoteScenario::makeCertificate);
        trust(near, far, ports.http());
        trust(far, near, ports.management());
        return journals;
    }

    @Override
    public Contender parley(WildFly near, int readers) {
        String name = "parley" + readers;
        String requests = name + "_requests";
        String replies = name + "_replies";
        Application application = new Application(ParleySink.class, Map.of());
        Deployment target = ParleySide.deploy(
                far,
                name,
                ParleySide.archive(
                        application,
                        name,
                        List.of(ParleySide.activation(requests, readers, 1)),
                        ParleySide.service(requests) + route(replies, ports.http()) + "GRANT SEND ON SERVICE::"
                                + requests + " TO public;"));
        ParleySide.deploy(
                near,
                name,
                ParleySide.archive(
                        application,
                        name,
                        List.of(),
                        ParleySide.service(replies) + route(requests, ports.management())));
        return oneWay(
                new Deployment(
                        "Parley",
                        near,
                        name,
                        open -> ParleyAdmin.execute(
                                near, "ALTER ENDPOINT Broker STATE = " + (open ? "STARTED" : "STOPPED"))),
                target);
    }

    @Override
    public Contender artemis(WildFly near, Journal journal, int readers) {
        Application application = new Application(JmsSink.class, Map.of());
        Deployment target = JmsSide.artemis(far, application, journal, readers);
        Deployment source = JmsSide.artemis(near, application, journal, target.name(), readers, 0);
        ArtemisBridges.add(near.management(), journal, source.name() + "_requests");
        return oneWay(source, target);
    }

    @Override
    public void checkAfterwards() {
        targets.forEach(target -> target.call("complete", 0));
    }

    @Override
    public void close() {
        far.close();
    }

    private Contender oneWay(Deployment source, Deployment target) {
        targets.add(target);
        return new Contender(source.label(), perGroup -> {
            // Check the previous round only now, so that a duplicate has had time to arrive during the other
            // contenders' turns.
            target.call("complete", 0);
            target.call("expect", perGroup);
            source.load(perGroup);
            source.gate().set(true);
            double rate = target.time(perGroup * Payload.GROUPS);
            source.call("finish", 0);
            return rate;
        });
    }

    private static void makeCertificate(WildFly server) {
        ParleyAdmin.deploy(server);
        ParleyAdmin.execute(server, """
                CREATE MASTER KEY;
                CREATE CERTIFICATE Own WITH SUBJECT = 'Benchmark';
                BACKUP CERTIFICATE Own TO FILE = '%s';
                """.formatted(certificate(server)));
    }

    private static void trust(WildFly server, WildFly other, int port) {
        ParleyAdmin.execute(server, """
                CREATE USER Other WITHOUT LOGIN;
                CREATE CERTIFICATE Other AUTHORIZATION Other FROM FILE = '%s';
                CREATE ENDPOINT Broker STATE = STARTED AS TCP (LISTENER_PORT = %d, LISTENER_IP = (127.0.0.1))
                    FOR SERVICE_BROKER (AUTHENTICATION = CERTIFICATE Own, ENCRYPTION = REQUIRED);
                GRANT CONNECT ON ENDPOINT::Broker TO Other;
                """.formatted(certificate(other), port));
    }

    private static String route(String service, int port) {
        return "CREATE ROUTE %1$s WITH SERVICE_NAME = '%1$s', ADDRESS = 'TCP://127.0.0.1:%2$d';"
                .formatted(service, port);
    }

    private static String certificate(WildFly server) {
        return server.directory().resolve("own.cer").toString().replace("'", "''");
    }
}
