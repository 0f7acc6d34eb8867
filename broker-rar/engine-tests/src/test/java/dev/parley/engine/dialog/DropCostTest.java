package dev.parley.engine.dialog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.management.ThreadMXBean;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.StoreViews;
import dev.parley.testing.broker.BrokerTest;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A DROP leaves the dialogs and messages of others as they are. */
class DropCostTest extends BrokerTest {
    private static final int SOME = 40;

    @BeforeEach
    void define() {
        execute("""
                CREATE QUEUE PlainQueue; CREATE SERVICE Plain ON QUEUE PlainQueue ([DEFAULT]);
                CREATE QUEUE Doomed; CREATE SERVICE Doomed ON QUEUE Doomed (Talk, [DEFAULT]);
                CREATE EVENT NOTIFICATION Watch ON QUEUE Doomed FOR BROKER_QUEUE_DISABLED
                TO SERVICE 'Server', 'current database'""");
    }

    @Test
    void droppingAServiceAndItsQueueRewritesNothingOfOthers() {
        fill(SOME);
        post("Doomed", SOME);
        Dialog doomed =
                send(session.dialog().from("Neighbour").to("Doomed").on("Talk").begin(), "lost");

        sweepAfter("DROP SERVICE Doomed; DROP QUEUE Doomed");

        assertThat(describe(session.receive("ClientQueue")
                        .onDialog(doomed.handle())
                        .waitUpTo(PATIENCE)
                        .messages()))
                .singleElement()
                .asString()
                .startsWith("ERROR");
        assertThat(reviewsOf(plainMessages())).hasSize(SOME).containsOnly(0L);
        assertThat(reviewsOf(stored().dialogs(StoreViews.Filter.ALL, StoreViews.FIRST, 999)))
                .hasSize(2 * SOME + 1)
                .containsOnly(0L);
    }

    @Test
    void changingContractsRewritesNoPlainMessage() {
        fill(SOME);

        sweepAfter(
                "ALTER SERVICE Doomed (DROP CONTRACT Talk); CREATE CONTRACT Unused (Ping SENT BY ANY); DROP CONTRACT Unused");
        post("Plain", 1);

        assertThat(reviewsOf(plainMessages())).hasSize(SOME + 1).containsOnly(0L);
    }

    @Test
    void theSweeperStepsOverTheBacklogsOfOthers() {
        fill(SOME);
        sweepAfter("DROP SERVICE Doomed");
        long besideFew = bytesToSweep();

        fill(30 * SOME);

        assertThat(bytesToSweep()).isLessThan(2 * besideFew);
    }

    @Test
    void whatWasLockedDuringTheDropIsFoundBehindManyOtherServices() throws Exception {
        for (int number = 0; number < 6; number++) {
            execute("CREATE SERVICE Other%d ON QUEUE PlainQueue (Talk)".formatted(number));
            dialogs("Other" + number, SOME);
        }
        execute("CREATE SERVICE Last ON QUEUE Doomed (Talk)");
        Dialog client =
                send(session.dialog().from("Neighbour").to("Last").on("Talk").begin(), "hello");
        BrokerSession holder = holdingElsewhere(next("Doomed").dialog());
        sweepAfter("DROP SERVICE Last");

        holder.rollback();

        await().until(() ->
                views().queue("ClientQueue").onDialog(client.handle()).stream().count() == 1);
    }

    private void sweepAfter(String statements) {
        execute(statements);
        broker.engine().sweeper().finish();
    }

    private long bytesToSweep() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        return IntStream.range(0, 3)
                .mapToLong(attempt -> {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    broker.engine().sweeper().finish();
                    return threads.getCurrentThreadAllocatedBytes() - before;
                })
                .min()
                .orElseThrow();
    }

    private void fill(int count) {
        post("Plain", count);
        dialogs("Server", count);
    }

    private void dialogs(String to, int count) {
        session.begin();
        IntStream.range(0, count)
                .forEach(number ->
                        send(session.dialog().from("Client").to(to).on("Talk").begin(), "waits"));
        session.commit();
    }

    private void post(String service, int count) {
        int id = broker.engine()
                .catalogs()
                .current()
                .services()
                .find(service)
                .orElseThrow()
                .id();
        PlainSend send = new PlainSend(id, "", null, 5, 0, ConversationEndpoint.NEVER);
        broker.engine().transactions().runAlone(statements -> {
            IntStream.range(0, count).forEach(number -> statements.post(send, OutgoingMessage.of("DEFAULT", "waits")));
            return send;
        });
    }

    private StoreViews stored() {
        return broker.engine().store().views();
    }

    private List<StoredDialog> plainMessages() {
        return stored().plainMessages(StoreViews.Filter.ALL, StoreViews.FIRST, 999);
    }

    private static List<Long> reviewsOf(List<StoredDialog> rows) {
        return rows.stream().map(row -> row.endpoint().schedule().reviewedFor()).toList();
    }
}
