package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.runtime.broker.BrokerParts;
import dev.parley.testing.broker.BrokerTest;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointWarningTest extends BrokerTest {

    @ParameterizedTest
    @ValueSource(strings = {"DROP ENDPOINT Door", "ALTER ENDPOINT Door STATE = STOPPED"})
    void anEndpointThatGoesWhileItsPortOpensIsNoReasonToWarn(String change, @TempDir Path stores) throws IOException {
        try (ScriptedBroker shop = new ScriptedBroker(ScriptedBroker.Role.SHOP, stores)) {
            shop.connect();
            shop.whenConfigured = () -> {
                shop.whenConfigured = () -> {};
                BrokerParts.definitions(shop.engine, UTF_8).execute(change);
            };

            shop.work();

            assertThat(logged()).noneMatch(line -> line.contains("STATE = STARTED"));
        }
    }
}
