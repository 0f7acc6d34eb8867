package dev.parley.broker.simulation;

import dev.parley.testing.broker.Certificates;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Creates the brokers' definitions, changes them at random, and restores them. */
final class Operator {
    private static final List<String> MENDS = List.of(
            "ALTER QUEUE Requests WITH STATUS = ON",
            "ALTER QUEUE Replies WITH STATUS = ON",
            "ALTER QUEUE Spare WITH STATUS = ON",
            "ALTER QUEUE Orders WITH STATUS = ON",
            "ALTER DATABASE CURRENT SET ENABLE_BROKER",
            "ALTER ENDPOINT Door STATE = STARTED",
            "ALTER ROUTE Out WITH ADDRESS = 'TCP://next:{next}'");
    private static final List<String> CHANGES = List.of(
            "ALTER QUEUE Requests WITH STATUS = OFF",
            "ALTER QUEUE Replies WITH STATUS = OFF",
            "ALTER DATABASE CURRENT SET DISABLE_BROKER",
            "ALTER ENDPOINT Door STATE = STOPPED",
            "ALTER ROUTE Out WITH ADDRESS = 'TCP://nowhere:1'",
            "ALTER SERVICE Server{name} ON QUEUE Spare",
            "ALTER SERVICE Server{name} ON QUEUE Requests",
            "ALTER QUEUE Spare WITH RETENTION = ON",
            "ALTER QUEUE Spare WITH RETENTION = OFF",
            "ALTER DATABASE CURRENT SET HONOR_BROKER_PRIORITY ON");
    private static final String SERVER =
            "CREATE SERVICE Server{name} ON QUEUE Requests ([DEFAULT]); GRANT SEND ON SERVICE::Server{name} TO public;";
    private static final List<String> UPHEAVALS = List.of(
            "ALTER DATABASE CURRENT SET ERROR_BROKER_CONVERSATIONS",
            "ALTER SERVICE Server{name} (DROP CONTRACT [DEFAULT]); ALTER SERVICE Server{name} (ADD CONTRACT [DEFAULT])",
            "DROP SERVICE Server{name}; " + SERVER);
    private static final String ENDPOINT =
            "CREATE ENDPOINT Door STATE = STARTED AS TCP (LISTENER_PORT = %d) FOR SERVICE_BROKER (ENCRYPTION = DISABLED, MESSAGE_FORWARDING = %s);";

    /** How to load the certificate that every secured broker has. Key pairs are too slow to make for each. */
    private static String certificate;

    private final Random random;
    private final boolean forwarded;

    Operator(Random random, boolean forwarded) {
        this.random = random;
        this.forwarded = forwarded;
    }

    void define(SimulatedBroker simulated, boolean secured) {
        execute(simulated, ENDPOINT.formatted(port(simulated.name), "DISABLED") + """
                CREATE QUEUE Requests WITH {poison}; CREATE QUEUE Replies WITH {poison}; CREATE QUEUE Spare WITH {poison};
                CREATE SERVICE Client{name} ON QUEUE Replies;
                CREATE BROKER PRIORITY Eager FOR CONVERSATION SET (REMOTE_SERVICE_NAME = 'Server{far}', PRIORITY_LEVEL = 8);
                CREATE ROUTE Out WITH ADDRESS = 'TCP://next:{next}';
                """ + SERVER);
        if (secured) {
            simulated.execute("CREATE MASTER KEY");
            simulated.execute("CREATE CERTIFICATE Shared " + certificate(simulated));
            execute(
                    simulated,
                    "CREATE REMOTE SERVICE BINDING Far TO SERVICE 'Server{far}' WITH USER = dbo, ANONYMOUS = "
                            + (simulated.name.equals("A") ? "ON" : "OFF"));
        }
    }

    void defineForwarder(SimulatedBroker simulated) {
        simulated.execute(ENDPOINT.formatted(port(simulated.name), "ENABLED")
                + Stream.of("ClientA", "ServerA", "ClientB", "ServerB")
                        .map(service -> "CREATE ROUTE %1$s WITH SERVICE_NAME = '%1$s', ADDRESS = 'TCP://next:%2$d';"
                                .formatted(service, port(service.substring(6))))
                        .collect(Collectors.joining()));
    }

    /** Returns the statement, after telling the model which dialogs it may fail or drop. */
    String change(SimulatedBroker simulated, Sides sides) {
        int choice = random.nextInt(40);
        List<String> statements = choice == 0 ? UPHEAVALS : choice < 14 ? CHANGES : MENDS;
        String statement = statements.get(random.nextInt(statements.size()));
        if (choice == 0) {
            sides.markMaybeFailed(simulated);
        }
        if (statement.startsWith("DROP SERVICE")) {
            sides.dropped("Server" + simulated);
        }
        return execute(simulated, statement);
    }

    void mend(SimulatedBroker simulated) {
        execute(simulated, String.join(";", MENDS));
    }

    private String execute(SimulatedBroker simulated, String template) {
        String far = simulated.name.equals("A") ? "B" : "A";
        String statements = template.replace("{name}", simulated.name)
                .replace("{far}", far)
                .replace("{poison}", simulated.poisonRule.clause())
                .replace("{next}", String.valueOf(port(forwarded ? "F" : far)));
        simulated.execute(statements);
        return statements;
    }

    private static int port(String simulated) {
        return 4000 + simulated.charAt(0);
    }

    private static synchronized String certificate(SimulatedBroker simulated) {
        if (certificate == null) {
            SimulatedBroker maker = simulated.another("maker");
            maker.execute(
                    "CREATE MASTER KEY; CREATE CERTIFICATE Made WITH SUBJECT = 'Simulation', START_DATE = '2000-01-01', EXPIRY_DATE = '2999-01-01'");
            certificate = Certificates.loading(maker.engine, "Made");
            maker.stop();
        }
        return certificate;
    }
}
