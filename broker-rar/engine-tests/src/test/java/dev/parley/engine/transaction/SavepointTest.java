package dev.parley.engine.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.OutgoingMessage;
import dev.parley.Savepoint;
import dev.parley.testing.broker.BrokerTest;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class SavepointTest extends BrokerTest {

    @Test
    void rollingBackUndoesWhatFollowedAndKeepsWhatCameBefore() {
        session.begin();
        Dialog client = client("kept");
        Savepoint savepoint = session.savepoint();
        send(client, "undone");
        session.groupState(client.groupId()).set("undone");
        client.moveTo(UUID.randomUUID());
        Dialog later = client("undone too");
        client.end();

        savepoint.rollback();
        send(client, "undone again");
        savepoint.rollback();
        send(client, "after");
        session.commit();

        assertThat(receive("ServerQueue")).containsExactly("kept", "after");
        assertThat(session.groupState(client.groupId()).text()).isEmpty();
        assertGone(later);
    }

    @Test
    void messagesGoBackUncountedAndTheirGroupStaysLocked() {
        client("a");
        BrokerSession reader = inTransaction();
        Savepoint savepoint = reader.savepoint();
        reader.receive("ServerQueue").messages();

        savepoint.rollback();

        assertThat(receive("ServerQueue")).isEmpty();
        assertThat(describe(reader.receive("ServerQueue").messages())).containsExactly("a");
        savepoint.rollback();
        reader.rollback();
        assertThat(next("ServerQueue").attempt()).isEqualTo(1);
    }

    @Test
    void aSavepointNeedsItsTransactionAndGoesWithAnEarlierOne() {
        assertRefused(BrokerException.TRANSACTION_STATE, session::savepoint);
        session.begin();
        Savepoint first = session.savepoint();
        Savepoint second = session.savepoint();

        first.rollback();

        assertRefused(BrokerException.TRANSACTION_STATE, second::rollback);
        session.commit();
        assertRefused(BrokerException.TRANSACTION_STATE, first::rollback);
    }

    @Test
    void aSendOnSeveralDialogsIsAllOrNothing() {
        Dialog one = client();
        Dialog two = client();
        Dialog target = server(client());
        session.begin();

        assertRefused(8434, () -> session.send(List.of(one, target), OutgoingMessage.of("Request", "none")));
        assertRefused(8402, () -> session.send(List.of(one, one), OutgoingMessage.of("Request", "twice")));
        session.send(List.of(one, two), OutgoingMessage.of("Request", "both"));
        session.commit();

        assertThat(List.of(receive("ServerQueue"), receive("ServerQueue"))).containsOnly(List.of("both"));
    }
}
