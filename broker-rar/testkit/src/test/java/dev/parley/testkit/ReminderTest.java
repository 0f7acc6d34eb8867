package dev.parley.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ReminderTest {

    @RegisterExtension
    final TestBroker broker = TestBroker.fromClasspath();

    @Test
    void aReminderGoesOutAfterThirtyDays() {
        List<String> inbox = new ArrayList<>();
        broker.listen(
                "Reminders",
                delivery -> delivery.messages().forEach(timer -> {
                    timer.dialog().send("DEFAULT", "Please pay");
                    timer.dialog().end();
                }));
        broker.listen(
                "Inbox",
                delivery -> delivery.messages().forEach(message -> {
                    switch (message.kind()) {
                        case APPLICATION -> inbox.add(message.text());
                        default -> message.dialog().end();
                    }
                }));
        try (BrokerSession session = broker.createSession()) {
            session.dialog().from("Reminder").to("Customer").begin().setTimer(Duration.ofDays(30));
        }

        broker.advance(Duration.ofDays(30));
        broker.deliverUntilIdle();

        assertThat(inbox).containsExactly("Please pay");
        broker.assertNoLeakedDialogs();
    }
}
