package dev.parley.engine.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.Dialog;
import dev.parley.ReceivedMessage;
import dev.parley.admin.QueueMonitor;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.EventNotification.Event;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class EventTest extends BrokerTest {

    @BeforeEach
    void defineSubscriber() {
        execute("CREATE QUEUE Events; CREATE SERVICE Operator ON QUEUE Events ([" + BuiltIn.EVENT_CONTRACT + "])");
    }

    @Test
    void poisonRaisesOneEventOnADialogThatIsUsedAgainAndAStatementRaisesNone() {
        subscribe("Watch", Event.BROKER_QUEUE_DISABLED, false);
        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");
        client("poison");
        assertThat(events()).isEmpty();

        poison();
        ReceivedMessage first = events().get(0);
        restart();
        assertThat(events()).isEmpty();
        poison();

        assertThat(first.type()).isEqualTo(BuiltIn.EVENT_NOTIFICATION);
        assertThat(first.text())
                .startsWith(
                        "<EVENT_INSTANCE><EventType>BROKER_QUEUE_DISABLED</EventType><PostTime>2026-01-01T00:00:00.000</PostTime>")
                .endsWith(
                        "<SchemaName>dbo</SchemaName><ObjectName>ServerQueue</ObjectName><ObjectType>QUEUE</ObjectType></EVENT_INSTANCE>");
        assertThat(events()).extracting(ReceivedMessage::dialog).containsExactly(first.dialog());
    }

    @Test
    void newBrokerDoesNotBringAnOldEventBack() {
        subscribe("Watch", Event.BROKER_QUEUE_DISABLED, false);
        client("poison");
        poison();
        assertThat(events()).hasSize(1);

        edit(draft -> draft.newBroker(UUID.randomUUID()));
        restart();

        assertThat(events()).isEmpty();
    }

    @Test
    void aSubscriberThatEndsTheDialogGetsANewOneAndADropEndsThat() {
        subscribe("Watch", Event.BROKER_QUEUE_DISABLED, false);
        client("poison");
        poison();
        events().get(0).dialog().end();

        poison();
        Dialog second = events().get(0).dialog();
        edit(draft -> draft.drop().notification(draft.notifications().all().get(0)));

        assertThat(receive("Events")).containsExactly("END_DIALOG");
        second.end();
        assertThat(views().endpoints().ofService(BuiltIn.EVENT_SERVICE).stream())
                .isEmpty();
    }

    @Test
    void activationIsAskedForOnceUntilAReceiveFollowsOrAMinutePasses() {
        subscribe("Wake", Event.QUEUE_ACTIVATION, false);
        Stream.of("a", "b", "c").forEach(this::client);

        assertThat(events())
                .singleElement()
                .satisfies(event -> assertThat(event.text()).contains("QUEUE_ACTIVATION"));
        assertThat(views().queueMonitors())
                .extracting(QueueMonitor::state)
                .containsExactly(QueueMonitor.State.NOTIFIED);
        advance(Duration.ofSeconds(59));
        assertThat(events()).isEmpty();
        advance(Duration.ofSeconds(1));
        assertThat(events()).hasSize(1);

        receive("ServerQueue");
        assertThat(views().queueMonitors())
                .extracting(QueueMonitor::state)
                .containsExactly(QueueMonitor.State.RECEIVES_OCCURRING);
        assertThat(events()).isEmpty();
        advance(Duration.ofSeconds(5));
        assertThat(events()).as("the receivers do not keep up").hasSize(1);
    }

    @Test
    void eachNotificationFiresButThoseWithFanInMerge() {
        subscribe("One", Event.QUEUE_ACTIVATION, true);
        subscribe("Two", Event.QUEUE_ACTIVATION, true);
        subscribe("Three", Event.QUEUE_ACTIVATION, false);
        client("a");

        broker.engine().sweeper().finish();

        assertThat(views().queue("Events").stream()).hasSize(2);
    }

    @Test
    void aProcedureAndAnActivationEventExcludeEachOther() {
        String procedure = "ALTER QUEUE ServerQueue WITH ACTIVATION (STATUS = ON, PROCEDURE_NAME = p)";
        subscribe("Wake", Event.QUEUE_ACTIVATION, false);
        assertRefused(2714, () -> subscribe("WAKE", Event.BROKER_QUEUE_DISABLED, false));
        assertRefused(9717, () -> execute(procedure));

        edit(draft -> draft.drop().notification(draft.notifications().all().get(0)));
        execute(procedure);

        assertRefused(9718, () -> subscribe("Wake", Event.QUEUE_ACTIVATION, false));
    }

    private void subscribe(String name, Event event, boolean fanIn) {
        edit(draft -> draft.createNotification(
                new Name(name), queue(draft, "ServerQueue"), Set.of(event), "Operator", fanIn));
    }

    private void poison() {
        for (int attempt = 0; attempt < 5; attempt++) {
            session.begin();
            next("ServerQueue");
            session.rollback();
        }
        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");
    }

    private List<ReceivedMessage> events() {
        broker.engine().sweeper().finish();
        return session.receive("Events").messages();
    }
}
