package dev.parley.admin.diagnosis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import dev.parley.admin.command.Commands;
import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.admin.terminal.Terminal;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.broker.Brokers;
import dev.parley.runtime.config.Settings;
import dev.parley.testing.PostgresServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A running broker that tests diagnose and repair through the command line, as an operator would. */
final class DiagnosedBroker implements AutoCloseable {

    enum On {
        SQLITE,
        POSTGRES
    }

    record Outcome(int status, String out, String err) {}

    static final Duration WAIT = Duration.ofSeconds(40);
    private static final String LAUNCH = "java -jar parley-cli.jar ";

    final ExecutorService threads = Executors.newCachedThreadPool();
    Broker broker;
    BrokerSession session;

    private final Map<String, String> settings = new HashMap<>(Map.of("retryDelay", "50"));
    private final AtomicLong ahead = new AtomicLong();

    DiagnosedBroker(On on, Path directory) {
        settings.put("keyFile", directory.resolve("key").toString());
        settings.putAll(
                on == On.SQLITE
                        ? Map.of("store", directory.resolve("it's here").toString())
                        : Map.of(
                                "store", PostgresServer.common().url(),
                                "user", PostgresServer.USER,
                                "schema", PostgresServer.newSchemaName()));
        open();
        run("""
                CREATE QUEUE ClientQueue; CREATE QUEUE ServerQueue;
                CREATE SERVICE Client ON QUEUE ClientQueue;
                CREATE SERVICE Server ON QUEUE ServerQueue ([DEFAULT])""");
    }

    static ConditionFactory await() {
        return Awaitility.await()
                .atMost(WAIT)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .pollInSameThread();
    }

    void open() {
        broker = Brokers.serve(
                        Settings.resolve(settings, null),
                        () -> threads,
                        () -> Instant.now().plusMillis(ahead.get()))
                .await(WAIT);
        session = broker.session(null);
    }

    String store() {
        return settings.get("store");
    }

    void advance(Duration time) {
        ahead.addAndGet(time.toMillis());
    }

    void run(String statements) {
        broker.definitions().execute(statements);
    }

    Dialog send(String to, String... texts) {
        Dialog dialog = session.dialog().from("Client").to(to).encryption(false).begin();
        Stream.of(texts).forEach(text -> dialog.send("DEFAULT", text));
        return dialog;
    }

    ReceivedMessage next(String queue) {
        return session.receive(queue).waitUpTo(WAIT).first().orElseThrow();
    }

    void listen(DialogListener listener) {
        broker.activate(ActivationOptions.parse(Map.of("queue", "ServerQueue")), connection -> listener::onDelivery);
    }

    /** The findings that {@code diagnose} reports by default, which leaves out what has only just begun to wait. */
    List<Finding> findings() {
        return SafeRemedies.checked(new Diagnosis(broker.engine().inspector()).findings());
    }

    /** The findings of one kind with {@code --patience 0}, which reports even what has only just begun to wait. */
    List<Finding> findings(Kind kind) {
        return SafeRemedies.checked(new Diagnosis(broker.engine().inspector(), Duration.ZERO, false).findings())
                .stream()
                .filter(finding -> finding.kind() == kind)
                .toList();
    }

    Finding finding(Kind kind, String partOfCause) {
        return await().until(
                        () -> findings(kind).stream()
                                .filter(finding -> finding.cause().contains(partOfCause))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Applies the remedy just as it is printed. */
    void applyRemedy(Finding finding) throws Exception {
        SafeRemedies.checked(List.of(finding));
        switch (finding.remedyForm()) {
            case STATEMENT -> assertSuccess(execute(finding.remedy(), onStore("run", "-")));
            case COMMAND -> assertSuccess(execute("", shellWords(finding.remedy())));
            default -> throw new AssertionError("There is nothing to run: " + finding);
        }
    }

    /** Runs a command as it is printed, but with one of its options left out. */
    void applyRemedyWithout(String option, Finding finding) throws IOException {
        List<String> words = new ArrayList<>(shellWords(finding.remedy()));
        assertThat(words.remove(option)).as(finding.remedy()).isTrue();
        assertSuccess(execute("", words));
    }

    Outcome cli(String command, String... arguments) {
        return execute("", onStore(command, arguments));
    }

    /** Runs SQL that names the broker's schema {@code parley}, and returns its first value, if it has one. */
    String sql(String statement) throws SQLException {
        try (Connection connection = postgres();
                Statement sql = connection.createStatement()) {
            boolean rows = sql.execute(statement.replace("parley.", settings.get("schema") + "."));
            return rows && sql.getResultSet().next() ? sql.getResultSet().getString(1) : "";
        }
    }

    static Connection postgres() throws SQLException {
        return DriverManager.getConnection(PostgresServer.common().url(), PostgresServer.USER, null);
    }

    static Outcome execute(String input, List<String> words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int status = Commands.execute(
                new Terminal(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false),
                words.toArray(String[]::new));
        return new Outcome(status, out.toString(UTF_8), err.toString(UTF_8));
    }

    @Override
    public void close() {
        broker.close();
        threads.shutdownNow();
    }

    private List<String> onStore(String command, String... arguments) {
        List<String> words = new ArrayList<>(List.of(command));
        Stream.of("store", "user", "schema")
                .filter(settings::containsKey)
                .forEach(name -> words.add("--" + name + "=" + settings.get(name)));
        words.addAll(List.of(arguments));
        return words;
    }

    private static List<String> shellWords(String command) throws IOException {
        assertThat(command).startsWith(LAUNCH);
        Process shell = new ProcessBuilder("sh", "-c", "printf '%s\\n' " + command.substring(LAUNCH.length())).start();
        return new String(shell.getInputStream().readAllBytes(), UTF_8).lines().toList();
    }

    private static void assertSuccess(Outcome outcome) {
        assertThat(outcome.status()).as(outcome.err()).isZero();
    }
}
