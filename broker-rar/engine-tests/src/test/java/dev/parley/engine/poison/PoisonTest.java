package dev.parley.engine.poison;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.ReceivedMessage;
import dev.parley.testing.broker.BrokerTest;
import dev.parley.testing.broker.TestStore;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PoisonTest extends BrokerTest {

    @Test
    void theFifthRollbackDisablesTheQueueEvenOverARestartAndTheLogSaysHowToResume() {
        client("poison");
        rollBack(3);
        restart();
        rollBack(2);

        assertRefused(9617, () -> receive("ServerQueue"));
        String resume = "ALTER QUEUE [dbo].[ServerQueue] WITH STATUS = ON";
        execute(resume);
        ReceivedMessage message = next("ServerQueue");

        assertThat(message.attempt()).isEqualTo(6);
        assertThat(message.lastFailure().orElseThrow())
                .startsWith(
                        TestStore.KIND == TestStore.Kind.SHARED
                                ? "The transaction was rolled back"
                                : "The application called rollback().");
        assertThat(logged().filter(line -> line.contains("now disabled")))
                .singleElement()
                .asString()
                .contains("[dbo].[ServerQueue]", message.dialog().handle().toString(), "message 0 ('Request')", resume)
                .containsPattern(
                        TestStore.KIND == TestStore.Kind.SQLITE
                                ? " run --store \\S+ -\n"
                                : " run --store jdbc:postgresql://\\S+ --schema \\w+ --user postgres -\n");
    }

    @Test
    void aResumedQueueGivesTheMessageFiveMoreAttempts() {
        client("poison");
        rollBack(5);
        execute("ALTER QUEUE ServerQueue WITH STATUS = ON");

        rollBack(5);

        assertRefused(9617, () -> receive("ServerQueue"));
    }

    @Test
    void rollbacksOfDifferentMessagesDoNotAddUp() {
        client("a", "b");

        rollBack(4);
        next("ServerQueue");
        rollBack(4);

        assertThat(next("ServerQueue").attempt()).isEqualTo(5);
    }

    @Test
    void rollbacksThatReceivedNothingDoNotCount() {
        client("a");

        for (int i = 0; i < 6; i++) {
            session.begin();
            assertThat(session.nextGroup("ServerQueue")).isPresent();
            session.rollback();
        }

        assertThat(next("ServerQueue").attempt()).isEqualTo(1);
    }

    @Test
    void withHandlingOffTheQueueStaysOn() {
        execute("ALTER QUEUE ServerQueue WITH POISON_MESSAGE_HANDLING (STATUS = OFF)");
        client("poison");

        rollBack(11);

        assertThat(next("ServerQueue").attempt()).isEqualTo(12);
    }

    @Test
    void everyQueueThatTheTransactionReceivedFromIsLiable() {
        send(server(client()), "c");
        client("b").end();

        for (int i = 0; i < 5; i++) {
            session.begin();
            assertThat(receive("ServerQueue")).containsExactly("b", "END_DIALOG");
            assertThat(receive("ClientQueue")).containsExactly("c");
            session.rollback();
        }

        assertRefused(9617, () -> receive("ServerQueue"));
        assertRefused(9617, () -> receive("ClientQueue"));
    }

    @Test
    void theLimitIsExactUnderCompetingReceivers() throws Exception {
        client("poison");
        AtomicInteger attempts = new AtomicInteger();
        Callable<Integer> receiver = () -> {
            try (BrokerSession own = newSession()) {
                while (true) {
                    own.begin();
                    attempts.addAndGet(own.receive("ServerQueue").messages().size());
                    own.rollback();
                }
            } catch (BrokerException e) {
                return e.errorNumber();
            }
        };

        for (Future<Integer> outcome : threads.invokeAll(Collections.nCopies(4, receiver))) {
            assertThat(outcome.get()).isEqualTo(9617);
        }

        assertThat(attempts).hasValue(5);
    }

    private void rollBack(int times) {
        for (int i = 0; i < times; i++) {
            session.begin();
            assertThat(session.receive("ServerQueue").first()).isPresent();
            session.rollback();
        }
    }
}
