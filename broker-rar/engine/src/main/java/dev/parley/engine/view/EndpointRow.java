package dev.parley.engine.view;

import dev.parley.DialogState;
import dev.parley.admin.EndpointInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.remote.endpoint.RemoteDialog;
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
        return of(dialog, catalog, Optional.ofNullable(dialog.terms().farBroker()));
    }

    static EndpointInfo of(HeldDialog dialog, Catalog catalog, Optional<String> farBroker) {
        DialogFacts facts = DialogFacts.of(dialog.terms(), catalog);
        return of(dialog, facts.service(), facts.contract(), farBroker, dialog.state());
    }

    /** What is left of a remote dialog that the application has ended. */
    static EndpointInfo of(RemoteDialog far) {
        HeldDialog ownSide = HeldDialog.loaded(new StoredDialog(far.ownSide(), null, null, false));
        return of(
                ownSide,
                far.service(),
                far.contract(),
                far.broker(),
                far.ownSide().state());
    }

    private static EndpointInfo of(
            HeldDialog dialog, String service, String contract, Optional<String> farBroker, DialogState state) {
        ConversationEndpoint.Terms terms = dialog.terms();
        return new EndpointRow(
                terms.handle(),
                terms.conversation(),
                dialog.group(),
                terms.initiator(),
                service,
                terms.farService(),
                farBroker,
                contract,
                state,
                terms.priority(),
                time(terms.expiresAt()),
                time(dialog.timerAt()),
                dialog.outbox().nextSend(),
                dialog.inbox().next());
    }

    private static Optional<Instant> time(long millis) {
        return millis == ConversationEndpoint.NEVER ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis));
    }
}
