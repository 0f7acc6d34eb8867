package dev.parley.engine.dialog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.ReceivedMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.request.NewDialog;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.transaction.Transaction;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.TextSamples;
import dev.parley.testing.store.StoreSamples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Dropped objects leave nothing behind, once no dialog needs them. */
class PruningTest extends BrokerTest {
    private static final String CREATE = """
            CREATE MESSAGE TYPE Brief#; CREATE CONTRACT Brief# (Brief# SENT BY ANY);
            CREATE QUEUE Brief# WITH RETENTION = ON; CREATE SERVICE Brief# ON QUEUE Brief# (Brief#, Talk);
            CREATE BROKER PRIORITY Brief# FOR CONVERSATION SET (CONTRACT_NAME = Brief#);
            CREATE ROUTE Brief# WITH SERVICE_NAME = 'Far#', ADDRESS = 'LOCAL';
            CREATE EVENT NOTIFICATION Brief# ON QUEUE Brief# FOR BROKER_QUEUE_DISABLED TO SERVICE 'Server', 'current database';
            CREATE USER Brief# WITHOUT LOGIN; GRANT SEND ON SERVICE::Brief# TO Brief#; GRANT PUBLISH ON TOPIC::Brief# TO Brief#;
            """;
    private static final String DROP = """
            ALTER SERVICE Brief# (DROP CONTRACT Talk);
            DROP USER Brief#; DROP ROUTE Brief#; DROP BROKER PRIORITY Brief#; DROP SERVICE Brief#; DROP QUEUE Brief#;
            DROP CONTRACT Brief#; DROP MESSAGE TYPE Brief#;
            """;
    private static final String CONTRACT = "CREATE CONTRACT Brief (Request SENT BY ANY)";

    @Test
    void cyclesLeaveTheCatalogTheTalliesAndTheCountersAsTheyWere() throws IOException {
        cycle(0);
        long lines = storedLines();
        int queue = 0;

        for (int number = 1; number < 6; number++) {
            queue = cycle(number);
        }

        assertThat(storedLines()).isEqualTo(lines);
        StoreStatistics statistics = broker.engine().store().views().statistics();
        assertThat(statistics.messages()).noneMatch(tally -> isDropped(tally.service()));
        assertThat(statistics.endpoints()).noneMatch(tally -> isDropped(tally.service()));
        assertThat(broker.engine().activity().receipts(queue)).isZero();
    }

    @Test
    void aContractStaysUntilItsLastDialogHasGone() {
        execute(CONTRACT + "; ALTER SERVICE Server (ADD CONTRACT Brief)");
        Dialog client =
                send(session.dialog().from("Client").to("Server").on("Brief").begin(), "hello");
        Dialog server = next("ServerQueue").dialog();

        execute("ALTER SERVICE Server (DROP CONTRACT Brief); DROP CONTRACT Brief");
        restart();
        sweep();
        session.resume(client.handle()).end();
        sweep();

        assertThat(next("ServerQueue").dialog().contract()).isEqualTo("Brief");
        session.resume(server.handle()).end();
        awaitNoneKept();
    }

    @Test
    void whatAnOpenTransactionHasNamedStays() {
        execute(CONTRACT);
        BrokerSession open = inTransaction();
        Dialog client = open.dialog().from("Client").to("Server").on("Brief").begin();

        TextSamples.run(broker.engine(), "DROP CONTRACT Brief");
        sweep();
        send(client, "late");
        open.commit();
        sweep();

        ReceivedMessage error = next("ClientQueue");
        assertThat(describe(List.of(error))).containsExactly("ERROR -8487");
        assertThat(error.dialog().contract()).isEqualTo("Brief");
    }

    @Test
    @Tag("xa-resource")
    void whatAPreparedBranchHasNamedStaysAcrossARestart() {
        Transaction transaction = broker.engine().transactions().begin();
        transaction.run(statements -> {
            UUID handle = statements
                    .beginDialog(new NewDialog("Neighbour", "Server", null, "Talk", null, null, null, false))
                    .handle();
            statements.send(handle, OutgoingMessage.of("Request", "in doubt"));
            return handle;
        });
        transaction.prepare(StoreSamples.branch(1));
        execute("DROP SERVICE Neighbour");
        restart();
        sweep();
        assertThat(kept()).hasSize(1);

        broker.engine().store().finishPrepared(StoreSamples.branch(1), true);

        awaitNoneKept();
        assertThat(receiveSoon("ServerQueue")).containsExactly("ERROR -8470", "in doubt");
    }

    @Test
    void aListenerGoesOnWithTheNextQueueOfItsName() {
        List<String> handled = new CopyOnWriteArrayList<>();
        listen(Map.of(), delivery -> delivery.messages().forEach(message -> handled.add(message.text())));
        execute("DROP SERVICE Server; DROP QUEUE ServerQueue");
        awaitNoneKept();

        execute("CREATE QUEUE ServerQueue; CREATE SERVICE Server ON QUEUE ServerQueue (Talk)");
        client("again");

        await().until(() -> handled.contains("again"));
    }

    @Test
    void anUnchangedScriptUndoesNoRevokeOrAlterAfterADrop() throws IOException {
        Path script = Files.writeString(
                directory.resolve("app.sql"),
                "CREATE QUEUE Stays WITH RETENTION = ON; CREATE QUEUE Goes; GRANT PUBLISH ON TOPIC::News TO public");
        broker.definitions().apply(script);
        execute("ALTER QUEUE Stays WITH RETENTION = OFF; REVOKE PUBLISH ON TOPIC::News FROM public; DROP QUEUE Goes");
        awaitNoneKept();

        broker.definitions().apply(script);

        assertThat(TextSamples.run(
                        broker.engine(),
                        "SELECT is_retention_enabled FROM sys.service_queues WHERE name IN ('Stays', 'Goes')"))
                .containsExactly("0", "0");
        assertThat(catalog().definitions().all(Grant.class))
                .noneMatch(grant -> grant.permission() == Permission.PUBLISH);
    }

    /** Applies a script of its own, uses its objects and drops them. Returns the queue's id. */
    private int cycle(int number) throws IOException {
        String name = "Brief" + number;
        broker.definitions()
                .apply(Files.writeString(directory.resolve(name + ".sql"), CREATE.replace("#", "" + number)));
        int queue = catalog().queue(QualifiedName.parse(name)).id();
        Dialog dialog = session.dialog().from(name).to(name).on(name).begin();
        dialog.send(name, "read");
        next(name);
        dialog.send(name, "unread");
        assertThat(broker.engine().activity().receipts(queue)).isOne();
        execute(DROP.replace("#", "" + number));
        awaitNoneKept();
        return queue;
    }

    private void sweep() {
        broker.engine().sweeper().sweep();
        broker.engine().sweeper().sweep();
    }

    private void awaitNoneKept() {
        await().until(() -> {
            sweep();
            return kept().isEmpty();
        });
    }

    private List<CatalogObject> kept() {
        return catalog().definitions().dropped();
    }

    private boolean isDropped(int service) {
        return catalog().hasDropped(catalog().services(), service);
    }

    private long storedLines() {
        return broker.engine().store().catalog().text().lines().count();
    }

    private Catalog catalog() {
        return broker.engine().catalogs().latest();
    }
}
