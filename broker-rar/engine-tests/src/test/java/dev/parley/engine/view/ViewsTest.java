package dev.parley.engine.view;

import static dev.parley.admin.MessageInfo.Status.READY;
import static dev.parley.admin.MessageInfo.Status.RETAINED_RECEIVED;
import static dev.parley.admin.MessageInfo.Status.RETAINED_SENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogState;
import dev.parley.admin.CatalogInfo;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.GroupInfo;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.Query;
import dev.parley.admin.QueueMonitor;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.testing.broker.BrokerTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ViewsTest extends BrokerTest {

    @Test
    void pagesCoverEveryRowOnceThoughItsGroupIsLocked() throws Exception {
        List<Dialog> clients =
                Stream.generate(() -> client("a", "b", "c")).limit(3).toList();
        holdingElsewhere(clients.get(0));
        inTransaction().receive("ServerQueue").messages();

        assertThat(inPagesOfTwo(views().queue("serverqueue")))
                .extracting(MessageInfo::text)
                .containsExactly("a", "b", "c", "a", "b", "c", "a", "b", "c");
        assertThat(inPagesOfTwo(views().endpoints()))
                .extracting(EndpointInfo::handle)
                .hasSize(6)
                .doesNotHaveDuplicates();
        assertThat(inPagesOfTwo(views().groups()))
                .extracting(GroupInfo::service)
                .containsExactlyInAnyOrder("Client", "Client", "Client", "Server", "Server", "Server");
        assertRefused(8402, () -> views().endpoints().page(0));
        assertRefused(8402, () -> views().queue("ServerQueue").page(1, "nonsense"));
        assertRefused(208, () -> views().queue("Nowhere"));
    }

    @Test
    void filtersNarrowEachOther() {
        Dialog client = talk(session).lifetime(Duration.ofHours(1)).begin();
        client.setTimer(Duration.ofMinutes(1));
        send(server(client), "reply");
        send(server(talk(session).from("Neighbour").begin()), "other");

        assertThat(views().endpoints().inGroup(client.groupId()).stream())
                .extracting(
                        EndpointInfo::handle,
                        EndpointInfo::state,
                        EndpointInfo::sendSequence,
                        EndpointInfo::timerAt,
                        EndpointInfo::expiresAt)
                .containsExactly(tuple(
                        client.handle(),
                        DialogState.CONVERSING,
                        1L,
                        Optional.of(now().plusSeconds(60)),
                        Optional.of(now().plusSeconds(3600))));
        assertThat(views().queue("ClientQueue").ofService("Client").withoutBodies().stream())
                .extracting(MessageInfo::text, MessageInfo::size)
                .containsExactly(tuple("", 5L));
        assertThat(views().queue("ClientQueue").ofService("Server").stream()).isEmpty();
        assertThat(views().queue("ServerQueue").onDialog(client.handle()).stream())
                .isEmpty();
    }

    @Test
    void aConversationIdFindsBothSidesAndTheirMessages() {
        Dialog client = client();
        Dialog server = server(client);
        send(client, "wanted");
        client("other");
        UUID conversation = client.conversationId();

        assertThat(inPagesOfTwo(views().endpoints().ofConversation(conversation)))
                .extracting(EndpointInfo::handle)
                .containsExactlyInAnyOrder(client.handle(), server.handle());
        assertThat(views().endpoints().ofConversation(conversation).ofService("Server").stream())
                .extracting(EndpointInfo::handle)
                .containsExactly(server.handle());
        assertThat(views().queue("ServerQueue").ofConversation(conversation).stream())
                .extracting(MessageInfo::text)
                .containsExactly("wanted");
        assertThat(views().endpoints().ofConversation(client.handle()).stream()).isEmpty();
        assertThat(views().endpoints().ofConversation(conversation).onDialog(UUID.randomUUID()).stream())
                .isEmpty();
    }

    @Test
    void theTransmissionQueueSaysWhyEachMessageWaits() {
        send(talk(session).to("server").begin(), "waits");

        assertThat(views().transmissionQueue().stream()).singleElement().satisfies(message -> {
            assertThat(message.text()).isEqualTo("waits");
            assertThat(message.transmissionStatus().orElseThrow()).contains("'Server' differs only in case");
        });
    }

    @Test
    void retentionKeepsBothDirectionsUntilThisSideEnds() {
        execute("ALTER QUEUE ServerQueue WITH RETENTION = ON");
        Dialog client = client();
        Dialog server = send(server(client), "reply");
        send(client, "next");

        assertThat(views().queue("ServerQueue").stream())
                .extracting(MessageInfo::text, MessageInfo::status)
                .containsExactly(
                        tuple("next", READY), tuple("hello", RETAINED_RECEIVED), tuple("reply", RETAINED_SENT));
        assertThat(receive("ServerQueue")).containsExactly("next");
        assertThat(receive("ServerQueue")).isEmpty();

        execute("ALTER QUEUE ServerQueue WITH STATUS = OFF");
        assertRefused(9618, () -> send(server, "refused"));
        server.end();
        assertThat(views().queue("ServerQueue").stream()).isEmpty();
    }

    @Test
    void theCatalogShowsDefinitionsByName() {
        CatalogInfo catalog = views().catalog();

        assertThat(catalog.services())
                .extracting(
                        CatalogInfo.ServiceInfo::name,
                        CatalogInfo.ServiceInfo::queue,
                        CatalogInfo.ServiceInfo::contracts)
                .contains(
                        tuple("Server", "[dbo].[ServerQueue]", Set.of("Talk")),
                        tuple(
                                BuiltIn.EVENT_SERVICE,
                                "[dbo].[EventNotificationErrorsQueue]",
                                Set.of(BuiltIn.EVENT_CONTRACT)));
        assertThat(catalog.contracts())
                .filteredOn(contract -> contract.name().equals("Talk"))
                .singleElement()
                .satisfies(talk -> assertThat(talk.sentByTarget())
                        .contains("Reply", "Ping")
                        .doesNotContain("Request"));
        assertThat(catalog.messageTypes())
                .extracting(CatalogInfo.MessageTypeInfo::schemaCollection)
                .contains(Optional.of("[dbo].[Amounts]"));
    }

    @Test
    void monitorsShowRunningReadersAndWaitingStatements() {
        CompletableFuture<Void> release = new CompletableFuture<>();
        CompletableFuture<Void> delivered = new CompletableFuture<>();
        listen(Map.of("maxReaders", "1"), delivery -> {
            delivered.complete(null);
            release.join();
        });
        client("a");
        await().until(delivered::isDone);
        await().until(() -> views().activatedTasks().size() == 1
                && views().queueMonitors().get(0).state() == QueueMonitor.State.RECEIVES_OCCURRING);
        assertThat(views().activatedTasks().get(0).queue()).isEqualTo("[dbo].[ServerQueue]");
        release.complete(null);
        await().until(() -> views().activatedTasks().isEmpty()
                && views().queueMonitors().get(0).state() == QueueMonitor.State.INACTIVE);

        Future<?> unused = blocked(() -> localSession().nextGroup("ServerQueue", Duration.ofHours(1)));

        await().until(() -> views().queueMonitors().get(0).tasksWaiting() == 1);
        assertThat(views().queueMonitors().get(0).lastEmptyAt()).contains(now());
    }

    private static <T> List<T> inPagesOfTwo(Query<T> query) {
        Query.Page<T> page = query.page(2);
        List<T> rows = new ArrayList<>(page.rows());
        while (page.next().isPresent()) {
            page = query.page(2, page.next().orElseThrow());
            rows.addAll(page.rows());
        }
        return rows;
    }
}
