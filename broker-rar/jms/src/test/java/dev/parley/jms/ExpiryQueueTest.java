package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("every-store")
class ExpiryQueueTest extends JmsTest {
    private static final Queue EXPIRED = new ParleyQueue("ExpiryQueue");
    private static final long MINUTE = 60_000;

    @BeforeEach
    void defineIt() {
        context.createConsumer(EXPIRED).close();
    }

    @Test
    void itGetsAnExpiredMessageWholeWithItsOriginAndNoTimeToLive() throws JMSException {
        Message sent = context.createTextMessage("stale");
        context.createProducer()
                .setTimeToLive(MINUTE)
                .setPriority(7)
                .setProperty("n", 1)
                .send(ORDERS, sent);
        send(ORDERS, "fresh");

        advance(Duration.ofHours(1));
        broker.engine().sweeper().finish();

        Message kept = next(EXPIRED);
        assertThat(text(kept)).isEqualTo("stale");
        assertThat(kept.getJMSMessageID()).isEqualTo(sent.getJMSMessageID());
        assertThat(kept.getJMSPriority()).isEqualTo(7);
        assertThat(kept.getIntProperty("n")).isEqualTo(1);
        assertThat(kept.getJMSExpiration()).isZero();
        assertThat(kept.getStringProperty("JMS_SSB_DeadService")).isEqualTo("orders");
        assertThat(kept.getLongProperty("JMS_SSB_DeadAt")).isEqualTo(sent.getJMSExpiration());
        assertThat(drain(ORDERS)).containsExactly("fresh");
        assertThat(drain(EXPIRED)).isEmpty();
    }

    @Test
    void itGetsEachOnceFromAGroupASubscriptionAndADelayWhoeverFindsThemExpired() {
        context.createSharedDurableConsumer(NEWS, "reader").close();
        JMSProducer brief = context.createProducer().setTimeToLive(MINUTE);
        List<String> texts = new ArrayList<>(List.of("published", "delayed"));
        brief.send(NEWS, "published");
        for (int number = 0; number < 50; number++) {
            texts.add("grouped " + number);
            brief.setProperty("JMSXGroupID", "a").send(ORDERS, "grouped " + number);
        }
        brief.setDeliveryDelay(2 * MINUTE).send(ORDERS, "delayed");

        advance(Duration.ofHours(1));
        assertThat(drain(ORDERS)).isEmpty();

        List<String> kept = new ArrayList<>();
        await().until(() -> {
            broker.engine().sweeper().finish();
            kept.addAll(drain(EXPIRED));
            return endpoints() == 0;
        });
        assertThat(kept).containsExactlyInAnyOrderElementsOf(texts);
    }

    @Test
    void largeMessagesArriveOverSeveralCommits() {
        for (int number = 0; number < 4; number++) {
            context.createProducer().setTimeToLive(MINUTE).send(ORDERS, number + "x".repeat(5 << 20));
        }

        advance(Duration.ofHours(1));

        assertThat(Stream.generate(() -> text(next(EXPIRED)).charAt(0)).limit(4))
                .containsExactlyInAnyOrder('0', '1', '2', '3');
    }

    @Test
    void oneThatExpiresThereIsDestroyed() {
        context.createProducer().setTimeToLive(MINUTE).send(EXPIRED, "stale");

        advance(Duration.ofHours(1));

        await().until(() -> endpoints() == 0);
    }
}
