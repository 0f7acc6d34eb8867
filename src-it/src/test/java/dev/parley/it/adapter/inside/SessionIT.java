package dev.parley.it.adapter.inside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import jakarta.transaction.Status;
import jakarta.transaction.Transaction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SessionIT extends InsideServer {

    @AfterEach
    void leaveNothingBehind() throws Exception {
        transactions.setTransactionTimeout(0);
        if (transactions.getStatus() != Status.STATUS_NO_TRANSACTION) {
            transactions.rollback();
        }
        inbox();
    }

    @Test
    void withNoTransactionEachStatementCommits() {
        try (BrokerSession session = broker.createSession()) {
            send(session, "Inbox", "alone");

            assertThat(inbox()).containsExactly("alone");
        }
    }

    @Test
    void aLocalTransactionCommitsOnlyWhenToldTo() {
        try (BrokerSession session = broker.createSession()) {
            session.begin();
            send(session, "Inbox", "rolled back");
            session.rollback();
            session.begin();
            send(session, "Inbox", "committed");
            session.commit();
            session.begin();
            send(session, "Inbox", "left open");
        }

        assertThat(inbox()).containsExactly("committed");
    }

    @Test
    void aSessionFollowsItsThreadFromTransactionToTransaction() throws Exception {
        try (BrokerSession session = broker.createSession()) {
            Dialog dialog = send(session, "Inbox", "before");
            transactions.begin();
            dialog.send("DEFAULT", "rolled back");
            transactions.rollback();
            transactions.begin();
            dialog.send("DEFAULT", "committed");
            transactions.commit();
            transactions.begin();
            dialog.send("DEFAULT", "rolled back too");
            transactions.rollback();
            dialog.send("DEFAULT", "after");
        }

        assertThat(inbox()).containsExactly("before", "committed", "after");
    }

    @Test
    void aSessionLeavesASuspendedTransactionAndComesBackToIt() throws Exception {
        try (BrokerSession session = broker.createSession()) {
            transactions.begin();
            send(session, "Inbox", "outer");
            Transaction outer = transactions.suspend();
            send(session, "Inbox", "in between");
            transactions.begin();
            send(session, "Inbox", "inner");
            transactions.commit();
            transactions.resume(outer);
            send(session, "Inbox", "outer again");
            transactions.rollback();
        }

        assertThat(inbox()).containsExactlyInAnyOrder("in between", "inner");
    }

    @Test
    void twoSessionsInOneTransactionShareItsLocks() throws Exception {
        transactions.begin();
        try (BrokerSession first = broker.createSession();
                BrokerSession second = broker.createSession()) {
            second.resume(send(first, "Inbox", "first").handle()).send("DEFAULT", "second");
        }
        transactions.commit();

        assertThat(inbox()).containsExactly("first", "second");
    }

    @Test
    void afterATimeoutStatementsFailAndNothingCommits() throws Exception {
        try (BrokerSession inside = broker.createSession();
                BrokerSession earlier = broker.createSession()) {
            send(earlier, "Inbox", "before");
            transactions.setTransactionTimeout(1);
            transactions.begin();
            send(inside, "Inbox", "in time");
            Transaction doomed = transactions.getTransaction();
            await().atMost(PATIENCE).until(() -> doomed.getStatus() == Status.STATUS_ROLLEDBACK);

            try (BrokerSession later = broker.createSession()) {
                for (BrokerSession session : List.of(inside, earlier, later)) {
                    assertThatThrownBy(() -> send(session, "Inbox", "too late")).isInstanceOf(BrokerException.class);
                    assertThatThrownBy(session::begin).isInstanceOf(BrokerException.class);
                }
            }
            transactions.rollback();
            send(inside, "Inbox", "after");
        }

        assertThat(inbox()).containsExactlyInAnyOrder("before", "after");
    }

    @Test
    void localAndJtaTransactionsDoNotMix() throws Exception {
        try (BrokerSession session = broker.createSession()) {
            session.begin();
            send(session, "Inbox", "local");
            transactions.begin();
            assertThatThrownBy(() -> send(session, "Inbox", "mixed")).hasMessageContaining("has a local transaction");
            transactions.commit();
            session.commit();

            transactions.begin();
            assertThatThrownBy(session::begin).hasMessageContaining("already in a transaction");
            assertThatThrownBy(session::commit).hasMessageContaining("belongs to the transaction manager");
            transactions.commit();
        }

        assertThat(inbox()).containsExactly("local");
    }

    @Test
    void aHundredSessionsAreOpenAtOnce() {
        List<BrokerSession> sessions =
                Stream.generate(broker::createSession).limit(100).toList();
        for (BrokerSession session : sessions) {
            session.begin();
            send(session, "Inbox", "one of many");
        }
        sessions.forEach(BrokerSession::commit);
        sessions.forEach(BrokerSession::close);

        assertThat(inbox()).hasSize(100);
    }

    @Test
    void closedSessionsGoBackToThePool() throws Exception {
        for (int round = 0; round < 1100; round++) {
            try (BrokerSession session = broker.createSession()) {
                assertThat(session.nextGroup("Inbox")).isEmpty();
                transactions.begin();
                assertThat(session.nextGroup("Inbox")).isEmpty();
                transactions.commit();
            }
        }
    }

    private List<String> inbox() {
        List<String> texts = new ArrayList<>();
        try (BrokerSession session = broker.createSession()) {
            Stream.generate(session.receive("Inbox")::messages)
                    .takeWhile(messages -> !messages.isEmpty())
                    .forEach(messages -> messages.forEach(message -> texts.add(message.text())));
        }
        return texts;
    }
}
