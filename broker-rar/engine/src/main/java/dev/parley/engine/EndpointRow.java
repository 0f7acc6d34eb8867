package dev.parley.engine;

import dev.parley.DialogState;
import dev.parley.admin.EndpointInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.store.Endpoint;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;

/** One side of a dialog, as the views show it. */
record EndpointRow(
        UUID handle,
        UUID conversationId,
        UUID groupId,
        boolean isInitiator,
        String service,
        String farService,
        Optional<String> farBrokerInstance,
        String contract,
        DialogState state,
        int priority,
        Optional<Instant> expiresAt,
        Optional<Instant> timerAt,
        long sendSequence,
        long receiveSequence)
        implements EndpointInfo {

    static EndpointInfo of(HeldDialog dialog, Catalog catalog) {
        Endpoint.Terms terms = dialog.terms();
        DialogFacts facts = DialogFacts.of(terms, catalog);
        return new EndpointRow(
                terms.handle(),
                terms.conversation(),
                dialog.group(),
                terms.initiator(),
                facts.service(),
                terms.farService(),
                Optional.ofNullable(terms.farBroker()),
                facts.contract(),
                dialog.state(),
                terms.priority(),
                time(terms.expiresAt()),
                time(dialog.timerAt()),
                dialog.outbox().nextSend(),
                dialog.inbox().next());
    }

    private static Optional<Instant> time(long millis) {
        return millis == Endpoint.NEVER ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }
}
