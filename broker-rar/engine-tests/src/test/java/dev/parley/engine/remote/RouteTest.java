package dev.parley.engine.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.admin.MessageInfo;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RouteTest extends RemoteTest {
    @Test
    void nothingCrossesUnlessTheEndpointIsStarted() {
        near.run("DROP ENDPOINT Door");
        Dialog client = client("a");
        awaitStatus(client, "CREATE ENDPOINT");
        far.run("ALTER ENDPOINT Door STATE = DISABLED");
        near.listenInClearText().run("ALTER ENDPOINT Door STATE = STOPPED");
        awaitStatus(client, "ALTER ENDPOINT [Door] STATE = STARTED");
        near.run("ALTER ENDPOINT Door STATE = STARTED");
        awaitStatus(client, far.address(), "disabled");
        far.run("ALTER ENDPOINT Door STATE = STARTED");

        assertThat(far.take(1)).containsExactly("a");
    }

    @Test
    void messagesWaitWhileTheirRouteIsDroppedOrExpired() {
        Dialog client = client();
        server(client);
        near.run("DROP ROUTE ToServer; CREATE ROUTE Near WITH SERVICE_NAME = 'server', ADDRESS = '%s'", far.address());
        send(client, "a");
        awaitStatus(client, "CREATE ROUTE", far.instance(), "differs only in case");
        near.run(
                "DROP ROUTE Near; CREATE ROUTE Brief WITH SERVICE_NAME = 'Server', LIFETIME = 60, ADDRESS = '%s'",
                far.address());
        assertThat(far.take(1)).containsExactly("a");

        advance(Duration.ofMinutes(2));
        send(client, "b");
        awaitStatus(client, "[Brief] expired");
        near.run("ALTER ROUTE Brief WITH LIFETIME = 600");
        assertThat(far.take(1)).containsExactly("b");
    }

    @Test
    void aNamedRouteOutranksALocalServiceAndACatchAllDoesNot() {
        near.run("CREATE SERVICE Server ON QUEUE Inbox (Talk)");
        client("named");
        assertThat(far.take(1)).containsExactly("named");
        near.run("DROP ROUTE ToServer; CREATE ROUTE Anything WITH ADDRESS = '%s'", far.address());
        client("local");
        near.run("DROP ROUTE AutoCreatedLocal");
        client("catch-all");

        assertThat(far.take(1)).containsExactly("catch-all");
        assertThat(near.take(1)).containsExactly("local");
    }

    @Test
    void withoutALocalRouteOnlyADialogThatNamesThisBrokerIsDeliveredHere() {
        near.run("DROP ROUTE ToServer; DROP ROUTE AutoCreatedLocal; CREATE SERVICE Server ON QUEUE Inbox (Talk)");
        Dialog waiting = client("waits");
        send(talk().to("Server", "CURRENT DATABASE").begin(), "named");

        assertThat(near.take(1)).containsExactly("named");
        awaitStatus(waiting, "No route matches service 'Server'");
    }

    @Test
    void aDialogThatHasSetOutFollowsItsRouteBackHome() {
        far.close();
        Dialog client = client("a");
        awaitStatus(client, far.address());
        near.run(
                "CREATE SERVICE Server ON QUEUE Inbox (Talk); GRANT SEND ON SERVICE::Server TO public; DROP ROUTE ToServer");

        send(near.next().dialog(), "reply");
        assertThat(near.take(1)).containsExactly("reply");
    }

    @Test
    void aTransportRouteReadsTheAddressFromTheServicesName() {
        String service = far.address() + "/Server";
        far.run("CREATE SERVICE [%1$s] ON QUEUE Inbox (Talk); GRANT SEND ON SERVICE::[%1$s] TO public", service);
        near.run("CREATE ROUTE ByName WITH ADDRESS = 'TRANSPORT'");
        send(talk().to(service).begin(), "a");

        assertThat(far.take(1)).containsExactly("a");
    }

    @Test
    void dialogsAreSpreadOverInstancesAndEachStaysWithOne() {
        LoopbackBroker twin = site("twin").run(SERVER);
        near.run("DROP ROUTE ToServer");
        for (LoopbackBroker copy : List.of(far, twin)) {
            near.run(
                    "CREATE ROUTE %s WITH SERVICE_NAME = 'Server', BROKER_INSTANCE = '%s', ADDRESS = '%s'",
                    copy.name, copy.instance(), copy.address());
        }
        near.session.begin();
        IntStream.range(0, 40).forEach(unused -> client("a", "b"));
        send(talk().to("Server", twin.instance().toUpperCase(Locale.ROOT)).begin(), "chosen", "b");
        near.session.commit();

        await().until(() -> far.waiting().size() + twin.waiting().size() == 82);
        for (LoopbackBroker copy : List.of(far, twin)) {
            assertThat(copy.endpoints())
                    .hasSizeGreaterThan(1)
                    .hasSize(copy.waiting().size() / 2);
        }
        assertThat(twin.waiting()).extracting(MessageInfo::text).contains("chosen");
    }

    @Test
    void anotherAddressOfTheSameInstanceIsUsedWhenOneIsDown() {
        LoopbackBroker gone = site("gone");
        gone.close();
        near.run("DROP ROUTE ToServer");
        for (LoopbackBroker node : List.of(gone, far)) {
            near.run(
                    "CREATE ROUTE %s WITH SERVICE_NAME = 'Server', BROKER_INSTANCE = '%s', ADDRESS = '%s'",
                    node.name, far.instance(), node.address());
        }
        IntStream.range(0, 12).forEach(unused -> client("a"));

        assertThat(far.take(12)).containsOnly("a");
    }

    @Test
    void aSecondCopyOfTheServiceThatTookTheFirstMessageIsToldSo() {
        LoopbackBroker twin = site("twin").run(SERVER).route("Client", near);
        near.tap = packet -> List.of();
        Dialog client = client("a");
        Dialog first = far.next().dialog();
        far.run("ALTER ENDPOINT Door STATE = STOPPED");
        awaitStatus(client, far.address());
        near.tap = List::of;
        near.run("ALTER ROUTE ToServer WITH ADDRESS = '%s'", twin.address());
        assertThat(twin.take(1)).containsExactly("a");
        await().until(() -> near.inTransmission().isEmpty());

        far.run("ALTER ENDPOINT Door STATE = STARTED");
        send(first, "late");
        assertThat(far.take(1)).containsExactly("ERROR -8495");
        assertThat(near.waiting()).isEmpty();
    }

    @Test
    void aForwarderStoresNothingAndSaysWhenItDoesNotForward() {
        LoopbackBroker middle =
                forwarder().run("ALTER ENDPOINT Door FOR SERVICE_BROKER (MESSAGE_FORWARDING = DISABLED)");
        Dialog client = client("a");
        awaitStatus(client, middle.instance(), "MESSAGE_FORWARDING = ENABLED");
        middle.run("ALTER ENDPOINT Door FOR SERVICE_BROKER (MESSAGE_FORWARDING = ENABLED)");

        send(far.next().dialog(), "b").end();
        assertThat(near.take(2)).containsExactly("b", "END_DIALOG");
        assertThat(middle.endpoints()).isEmpty();
        client.end();
        assertNothingIsLeft();
    }

    @Test
    void withNoRouteBackTheTargetHasTheMessageAndBothSidesSayWhatIsMissing() {
        LoopbackBroker middle = forwarder();
        far.run("DROP ROUTE ToClient");
        Dialog client = client("a");
        Dialog server = far.next().dialog();

        awaitStatus(server, "Acknowledgements cannot be sent", "SERVICE_NAME = 'Client'");
        awaitStatus(client, "not acknowledged", "route back");
        far.route("Client", middle);
        await().until(() -> client.transmissionStatus().isEmpty()
                && server.transmissionStatus().isEmpty());
        assertThat(far.waiting()).isEmpty();
    }

    @Test
    void aForwarderHoldsMessagesForABrokerThatIsDownWithinItsMemoryLimit() {
        LoopbackBroker middle = forwarder().run("ALTER ENDPOINT Door FOR SERVICE_BROKER (MESSAGE_FORWARD_SIZE = 1)");
        far.close();
        Dialog first = client("a");
        awaitStatus(first, "holds the message back", far.address());
        assertThat(middle.views().forwardedMessages()).first().satisfies(held -> {
            assertThat(held.conversationId()).isEqualTo(first.conversationId());
            assertThat(held.nextAddress()).isEqualTo(far.address());
            assertThat(held.hopsRemaining()).isEqualTo(31);
        });
        IntStream.range(0, 30).forEach(unused -> client("b".repeat(60_000)));
        await().until(() -> near.views().transmissionQueue().withoutBodies().stream()
                .anyMatch(message -> message.transmissionStatus().orElse("").contains("MESSAGE_FORWARD_SIZE")));
        far.open();

        assertThat(far.take(31)).hasSize(31).containsOnlyOnce("a");
    }

    @Test
    void routesInACircleAreNamed() {
        LoopbackBroker middle = forwarder();
        middle.run("ALTER ROUTE ToServer WITH ADDRESS = '%s'", middle.address());

        awaitStatus(client("a"), "circle");
    }
}
