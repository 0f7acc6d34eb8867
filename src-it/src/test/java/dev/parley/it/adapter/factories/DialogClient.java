package dev.parley.it.adapter.factories;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.Receive;
import dev.parley.ReceivedMessage;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

final class DialogClient implements Client {
    private final BrokerConnectionFactory factory;
    private final Map<String, Dialog> dialogs = new HashMap<>();
    private final Map<String, Receive> receives = new HashMap<>();
    private BrokerSession session;

    DialogClient(BrokerConnectionFactory factory) {
        this.factory = factory;
    }

    @Override
    public void send(String service, String text) {
        dialogs.computeIfAbsent(
                        service, to -> session().dialog().from(to).to(to).begin())
                .send("DEFAULT", text);
    }

    @Override
    public Optional<String> receive(String service, Duration wait) {
        return receives.computeIfAbsent(service, session()::receive)
                .waitUpTo(wait)
                .first()
                .map(ReceivedMessage::text);
    }

    @Override
    public void keepOnly(Kept kept) {
        if (kept != Kept.PRODUCER_AND_CONSUMER) {
            dialogs.clear();
            receives.clear();
        }
        if (kept == Kept.NOTHING && session != null) {
            session.close();
            session = null;
        }
    }

    @Override
    public void close() {
        keepOnly(Kept.NOTHING);
    }

    private BrokerSession session() {
        if (session == null) {
            session = factory.createSession();
        }
        return session;
    }
}
