package dev.parley.adapter.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.MessageKind;
import dev.parley.runtime.Parley;
import dev.parley.runtime.activation.ActivationOptions;
import dev.parley.runtime.broker.Broker;
import dev.parley.runtime.config.Settings;
import dev.parley.runtime.session.BrokerConnection;
import dev.parley.runtime.session.ConnectionSession;
import jakarta.resource.spi.work.Work;
import jakarta.resource.spi.work.WorkManager;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SharedBrokersTest {
    @TempDir
    Path store;

    /** A server's work manager, which refuses work once its adapter has stopped. */
    private static final class Threads {
        volatile boolean stopped;

        final WorkManager workManager = (WorkManager) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {WorkManager.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("equals")) {
                        return System.identityHashCode(proxy) == System.identityHashCode(arguments[0]);
                    }
                    if (stopped) {
                        throw new jakarta.resource.spi.work.WorkRejectedException("Stopped");
                    }
                    new Thread((Work) arguments[0]).start();
                    return null;
                });
    }

    @Test
    void theBrokerGoesOnWhenTheAdapterThatOpenedItStops() {
        Threads early = new Threads();
        SharedBrokers.Share first =
                SharedBrokers.share(settings(store, "1000"), early.workManager, threads -> () -> threads);
        try (SharedBrokers.Share second = SharedBrokers.share(
                settings(store.resolve("."), "1000"), new Threads().workManager, threads -> () -> threads)) {
            first.close();
            early.stopped = true;
            Broker broker = second.broker().await(Duration.ZERO);
            broker.definitions().execute("CREATE QUEUE Alarms; CREATE SERVICE Alarm ON QUEUE Alarms ([DEFAULT])");
            List<MessageKind> kinds = new CopyOnWriteArrayList<>();
            broker.activate(
                    ActivationOptions.parse(Map.of("queue", "Alarms")),
                    connection -> delivery -> delivery.messages().forEach(message -> kinds.add(message.kind())));

            BrokerConnection connection = broker.connect();
            new ConnectionSession(() -> connection)
                    .dialog()
                    .from("Alarm")
                    .to("Alarm")
                    .begin()
                    .setTimer(Duration.ofSeconds(1));

            await().atMost(Duration.ofMinutes(1)).until(() -> kinds.contains(MessageKind.TIMER));
        }
        // The last adapter has let go of the store.
        Parley.open(store).close();
    }

    static Set<String> settingsBesidesTheStore() {
        Set<String> names = new TreeSet<>(Settings.NAMES);
        names.removeAll(Set.of("store", "datasource", "schema"));
        return names;
    }

    @ParameterizedTest
    @MethodSource("settingsBesidesTheStore")
    void aSecondAdapterWithAnotherSettingIsRefusedByNameAndNotByValue(String name) {
        String value = switch (name) {
            case "requireUser", "tracing" -> "true";
            case "scriptEncoding" -> "windows-1251";
            default -> "4711";
        };
        try (SharedBrokers.Share first = share(Map.of())) {
            assertThatThrownBy(() -> share(Map.of(name, value)).close())
                    .hasMessageContaining("differs in " + name + ". Give both the same settings")
                    .message()
                    .satisfies(text ->
                            assertThat(text.replace(store.toString(), "")).doesNotContain(value));
        }
    }

    @Test
    void aDefaultThatIsSpeltOutIsTheSameSetting() {
        try (SharedBrokers.Share first = share(Map.of("keyFile", store + "/key"));
                SharedBrokers.Share second = share(Map.of(
                        "keyFile",
                        store + "/./key",
                        "store",
                        store + "/.",
                        "lockTimeout",
                        "30000",
                        "requireUser",
                        "FALSE"))) {
            assertThat(second.broker()).isSameAs(first.broker());
        }
    }

    @Test
    void twoLoginsOrSetsOfOptionsForOneDatabaseDiffer() {
        String url = "jdbc:postgresql://localhost/shop";
        EffectiveSettings first = EffectiveSettings.of(Settings.resolve(Map.of("store", url, "user", "a"), null));
        EffectiveSettings second = EffectiveSettings.of(Settings.resolve(
                Map.of("store", url + "?sslmode=verify-full", "user", "b", "maxConnections", "32"), null));

        assertThat(second.differingFrom(first)).containsExactly("store", "user");
    }

    private SharedBrokers.Share share(Map<String, String> given) {
        return SharedBrokers.share(Settings.resolve(given, store), new Threads().workManager, threads -> () -> threads);
    }

    private static Settings settings(Path directory, String lockTimeout) {
        return Settings.resolve(Map.of("lockTimeout", lockTimeout), directory);
    }
}
