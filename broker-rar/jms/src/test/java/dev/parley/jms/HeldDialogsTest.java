package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.engine.transaction.Transaction;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A transaction gets what comes later on the dialogs that it has emptied, although its searches have passed them. */
@Tag("every-store")
class HeldDialogsTest extends JmsTest {

    /** Enough for a search to keep its position. */
    private static final int DIALOGS = 10;

    private BrokerSession client;

    @BeforeEach
    void define() throws IOException {
        defineServices();
        client = nativeSession();
    }

    @Test
    void aConsumerGetsTheErrorOfADialogThatExpiresWhileItHoldsIt() throws JMSException {
        request(Duration.ofHours(1));
        JMSConsumer consumer = context(JMSContext.SESSION_TRANSACTED)
                .createConsumer(new ParleyQueue("Server?systemMessages=true"), "JMSPriority > 0");
        assertThat(drain(consumer)).containsExactly("request");

        advance(Duration.ofHours(2));

        Message error = consumer.receiveNoWait();
        assertThat(error).isNotNull();
        assertThat(error.getStringProperty("JMS_SSB_Kind")).isEqualTo("ERROR");
        assertThat(consumer.receiveNoWait()).isNull();
    }

    @Test
    void aMessageThatArrivesDuringASearchIsFound() {
        List<Dialog> dialogs = Stream.generate(() -> request(Duration.ofHours(1)))
                .limit(DIALOGS)
                .toList();
        AtomicBoolean sent = new AtomicBoolean();
        Set<UUID> wanted = new HashSet<>();
        MessageFilter filter = new Unselective(offer -> {
            if (wanted.size() < DIALOGS) {
                wanted.add(offer.group());
            }
            // The search has by now found the wanted dialogs empty.
            if (!wanted.contains(offer.group()) && !sent.getAndSet(true)) {
                dialogs.get(0).send(OutgoingMessage.of("Request", "late"));
            }
            return wanted.contains(offer.group());
        });
        Catalog catalog = broker.engine().catalogs().current();
        ReceiveSource source = ReceiveSource.ofService(
                catalog, catalog.services().find("Server").orElseThrow().id(), filter);
        Transaction transaction = broker.engine().transactions().begin();
        for (int i = 0; i < DIALOGS; i++) {
            assertThat(take(transaction, source)).isPresent();
        }
        request(Duration.ofHours(1));

        Optional<Received> late = take(transaction, source).or(() -> take(transaction, source));

        assertThat(sent).isTrue();
        assertThat(late).isPresent();
        transaction.commit();
    }

    private Dialog request(Duration lifetime) {
        Dialog dialog = client.dialog()
                .from("Client")
                .to("Server")
                .on("Talk")
                .lifetime(lifetime)
                .begin();
        dialog.send(OutgoingMessage.of("Request", "request"));
        return dialog;
    }

    private static Optional<Received> take(Transaction transaction, ReceiveSource source) {
        return transaction.run(statements -> statements.take(source));
    }

    private record Unselective(Predicate<Received> test) implements MessageFilter {

        @Override
        public boolean selects(Received offer) {
            return test.test(offer);
        }

        @Override
        public boolean isSelective() {
            return false;
        }

        @Override
        public UUID id() {
            return new UUID(0, 1);
        }
    }
}
