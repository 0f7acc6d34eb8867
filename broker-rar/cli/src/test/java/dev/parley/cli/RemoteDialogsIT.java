package dev.parley.cli;

import static dev.parley.cli.BrokerProcesses.SHORT_TIMINGS;
import static dev.parley.cli.BrokerProcesses.eventually;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dialogs between broker processes that are killed, over a network that misbehaves. */
@Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RemoteDialogsIT {

    private static final int BYTES_BETWEEN_FAULTS = 200_000;

    @TempDir
    Path directory;

    private BrokerProcesses brokers;
    private ScriptedService shop;
    private ScriptedService bank;

    @AfterEach
    void stop() throws IOException {
        brokers.close();
    }

    @Test
    @Tag("stress")
    void aForwarderPassesOnEveryMessageOnceAndInOrderAndSeesNoBody() throws IOException {
        throughAForwarder(2, 1);
    }

    @Test
    void everyMessageArrivesOnceAndInOrderOverTlsWithOneEndAsTwoNodes() throws IOException {
        withTwoNodes(3, 1);
    }

    @Tag("stress")
    @ParameterizedTest
    @ValueSource(longs = {11, 12, 13})
    void manyKillsDirectly(long seed) throws IOException {
        directly(seed, 5);
    }

    @Tag("stress")
    @ParameterizedTest
    @ValueSource(longs = {21, 22, 23})
    void manyKillsThroughAForwarder(long seed) throws IOException {
        throughAForwarder(seed, 5);
    }

    @Tag("stress")
    @ParameterizedTest
    @ValueSource(longs = {31, 32, 33})
    void manyKillsWithTwoNodes(long seed) throws IOException {
        withTwoNodes(seed, 5);
    }

    @Test
    void smallMessagesKeepArrivingWhileFiftyMebibytesAreInTransit() throws IOException {
        startParties(0, List.of());
        brokers.listenInClearText(shop.node, "");
        brokers.listenInClearText(bank.node, "");
        FaultyProxy proxy = brokers.route(shop.node, bank, 0, bank.node);
        brokers.route(bank.node, shop, 0, shop.node);
        bank.node.run("CREATE QUEUE Files CREATE SERVICE Archive ON QUEUE Files ([DEFAULT])"
                + " GRANT SEND ON SERVICE::Archive TO public");
        String large =
                "DECLARE @large VARBINARY(MAX) = CAST(REPLICATE('0123456789', 5 * 1024 * 1024) AS VARBINARY(MAX))\n";
        proxy.holdAfter(1 << 20);
        shop.node.run("CREATE ROUTE Files WITH SERVICE_NAME = 'Archive', ADDRESS = '" + proxy.address() + "'");
        shop.node.run(large + """
                DECLARE @h UNIQUEIDENTIFIER
                BEGIN DIALOG @h FROM SERVICE Shop TO SERVICE 'Archive' WITH ENCRYPTION = OFF
                SEND ON CONVERSATION @h (@large)
                """);
        String small = shop.begin(bank);

        for (int round = 0; round < 4; round++) {
            eventually(() -> assertThat(proxy.isHolding()).isTrue());
            shop.send(small, 5);
            proxy.holdAfter(10 << 20);
            BrokerProcesses.patiently().until(() -> bank.receive().received().equals(shop.sent()));
        }
        assertThat(bank.node.run("RECEIVE message_type_name FROM Files")).isEmpty();

        proxy.release();
        assertThat(bank.node.run(large + """
                DECLARE @body VARBINARY(MAX)
                WAITFOR (RECEIVE @body = message_body FROM Files), TIMEOUT 120000
                SELECT DATALENGTH(@body), IIF(@body = @large, 'same', 'altered')
                """)).containsExactly(String.valueOf(50 << 20), "same");
        eventually(() -> assertThat(shop.node.count("sys.transmission_queue")).isZero());
    }

    private void directly(long seed, int rounds) throws IOException {
        startParties(seed, SHORT_TIMINGS);
        brokers.listenWithTls(shop.node, bank.node);
        brokers.route(shop.node, bank, BYTES_BETWEEN_FAULTS, bank.node);
        brokers.route(bank.node, shop, BYTES_BETWEEN_FAULTS, shop.node);

        killInTurnAndEnd(rounds, shop.node, bank.node);

        assertThat(captured()).isNotEmpty().noneMatch(call -> call.contains(ScriptedService.SECRET));
    }

    private void throughAForwarder(long seed, int rounds) throws IOException {
        startParties(seed, SHORT_TIMINGS);
        BrokerProcess forwarder = brokers.embedded("forwarder", SHORT_TIMINGS);
        brokers.listenInClearText(shop.node, "");
        brokers.listenInClearText(bank.node, "");
        brokers.listenInClearText(forwarder, ", MESSAGE_FORWARDING = ENABLED");
        brokers.exchangeCertificates(shop.node, bank.node);
        shop.node.run("CREATE REMOTE SERVICE BINDING ToBank TO SERVICE 'Bank' WITH USER = Partner");
        bank.node.run("GRANT SEND ON SERVICE::Bank TO Partner");
        brokers.route(shop.node, bank, 2 * BYTES_BETWEEN_FAULTS, forwarder);
        brokers.route(bank.node, shop, 2 * BYTES_BETWEEN_FAULTS, forwarder);
        FaultyProxy toBank = brokers.route(forwarder, bank, 2 * BYTES_BETWEEN_FAULTS, bank.node);
        brokers.route(forwarder, shop, 2 * BYTES_BETWEEN_FAULTS, shop.node);

        killInTurnAndEnd(rounds, shop.node, forwarder, bank.node);

        assertThat(captured()).noneMatch(call -> call.contains(ScriptedService.SECRET));
        // The tombstones are gone, and all the old traffic once more must not bring a dialog back.
        toBank.capture().forEach(toBank::replay);
        // The same capture does show the body of a dialog that is not secured.
        shop.node.run("DROP REMOTE SERVICE BINDING ToBank");
        String open = shop.begin(bank);
        shop.send(open, 1);
        BrokerProcesses.patiently().until(() -> bank.receive().received().equals(shop.sent()));
        assertThat(captured()).anyMatch(call -> call.contains(ScriptedService.SECRET));
        assertThat(bank.node.run("SELECT conversation_id FROM sys.conversation_endpoints"))
                .containsExactly(open);
    }

    private void withTwoNodes(long seed, int rounds) throws IOException {
        brokers = new BrokerProcesses(directory, seed);
        BrokerProcess shopsNode = brokers.embedded("shop", SHORT_TIMINGS);
        String schema = PostgresServer.newSchemaName();
        List<BrokerProcess> nodes = List.of(brokers.onPostgres("bank1", schema), brokers.onPostgres("bank2", schema));
        shop = new ScriptedService("Shop", shopsNode);
        bank = new ScriptedService("Bank", nodes.get(0));
        brokers.listenWithTls(shop.node, bank.node);
        brokers.route(shop.node, bank, BYTES_BETWEEN_FAULTS, nodes.get(0), nodes.get(1));
        brokers.route(bank.node, shop, BYTES_BETWEEN_FAULTS, shop.node);
        DialogWorkload workload = new DialogWorkload(shop, bank, brokers.proxies());

        for (int kill = 0; kill < 2 * rounds; kill++) {
            BrokerProcess victim = bank.node;
            workload.killInTransit(victim);
            bank.node = nodes.get((kill + 1) % 2);
            workload.awaitDelivery();
            victim.start();
        }
        workload.killInTransit(shop.node);
        shop.node.start();
        end(workload);
        assertThat(captured()).isNotEmpty().noneMatch(call -> call.contains(ScriptedService.SECRET));
    }

    private void startParties(long seed, List<String> settings) {
        brokers = new BrokerProcesses(directory, seed);
        BrokerProcess banksNode = brokers.embedded("bank", settings);
        shop = new ScriptedService("Shop", brokers.embedded("shop", settings));
        bank = new ScriptedService("Bank", banksNode);
    }

    private void killInTurnAndEnd(int rounds, BrokerProcess... victims) {
        DialogWorkload workload = new DialogWorkload(shop, bank, brokers.proxies());
        for (int kill = 0; kill < rounds * victims.length; kill++) {
            BrokerProcess victim = victims[kill % victims.length];
            workload.killInTransit(victim);
            victim.start();
            workload.awaitDelivery();
        }
        end(workload);
    }

    private void end(DialogWorkload workload) {
        workload.endInEveryOrder();
        assertThat(brokers.proxies().stream().flatMap(proxy -> proxy.caused().stream()))
                .contains(FaultyProxy.Fault.values());
    }

    private List<String> captured() {
        return brokers.proxies().stream()
                .flatMap(proxy -> proxy.capture().stream())
                .map(call -> new String(call, ISO_8859_1))
                .toList();
    }
}
