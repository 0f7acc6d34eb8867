package dev.parley.engine.remote.endpoint;

import dev.parley.MessageKind;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.admission.FarErrors;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.link.PeerText;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.Span;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.Removals;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.store.Budget;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Disposes of the messages in a remote endpoint's queue that the far broker will never acknowledge, for one
 * transaction. They are set aside, unless whoever ended this side has asked for them to go and the far broker is known
 * not to have them. WITH CLEANUP and NEW_BROKER destroy them in any case, as they are the way to be rid of a broker
 * that never answers.
 */
final class UnacknowledgedMessages {
    private static final Logger LOG = LoggerFactory.getLogger(UnacknowledgedMessages.class);

    private final RemoteEndpoint remote;
    private final Removals removals;
    private long next;
    private boolean done;

    UnacknowledgedMessages(RemoteEndpoint remote, Removals removals) {
        this.remote = remote;
        this.removals = removals;
    }

    boolean areGone() {
        return done;
    }

    /** Disposes of one batch. Call only after the local side is deleted, so that no message can be added. */
    void dispose(Catalog catalog) {
        List<Message> first = done ? List.of() : remote.unsent(rest().first(), Budget.ofSmallBodies(1));
        if (first.isEmpty()) {
            done = true;
            return;
        }
        removal().ifPresentOrElse(this::destroy, () -> setAside(catalog, first.get(0)));
    }

    private Optional<Removal> removal() {
        RemoteState state = remote.state();
        if (state.forgottenAs != null) {
            return Optional.of(state.forgottenAs);
        }
        return Optional.ofNullable(state.ownCloseRemoval)
                .filter(reason -> remote.wasCleanedUp() || (state.closeAcknowledged && isInStep()));
    }

    private void destroy(Removal reason) {
        removals.destroy(rest(), reason);
        done = true;
    }

    private void setAside(Catalog catalog, Message first) {
        ConversationEndpoint.Terms far = remote.terms();
        RemoteState state = remote.state();
        String cause = cause();
        Removals.Batch batch = removals.setAside(
                rest(),
                new Addressee(
                        new DialogFacts(
                                far.handle(),
                                far.conversation(),
                                far.initiator(),
                                state.farService,
                                far.farService(),
                                state.contract),
                        null,
                        far.priority()),
                SetAsideCause.of(SetAsideReason.UNDELIVERED, cause, catalog, state.ownService));
        next = batch.next();
        done = batch.done();
        if (first.kind() == MessageKind.APPLICATION
                && first.sequence() == remote.acknowledged().sequence()
                && next > first.sequence()) {
            LOG.warn(
                    "Dialog {} to '{}' has closed, and its messages from number {} on are set aside. {}",
                    far.farHandle(),
                    PeerText.oneLine(state.farService),
                    first.sequence(),
                    PeerText.oneLine(cause));
        }
    }

    private String cause() {
        RemoteState state = remote.state();
        boolean cleanedUp = remote.wasCleanedUp();
        String why = Optional.ofNullable(state.refusal)
                .or(() -> Optional.ofNullable(state.farError))
                .or(remote::error)
                .or(() -> state.farClosed || cleanedUp ? Optional.empty() : Optional.of(FarErrors.EXPIRED))
                .map(SetAsideCause::describe)
                .orElse(state.farClosed ? "The far side has ended the dialog." : "The dialog was ended WITH CLEANUP.");
        return (state.receiptIsFinal && isInStep()
                        ? "The far service did not get the message. "
                        : "The message was not acknowledged, but may have arrived. ")
                + why;
    }

    /**
     * Whether the brokers agree on what was sent. If not, another copy of either store may have delivered a message,
     * whatever the far broker says.
     */
    private boolean isInStep() {
        return !FarErrors.OUT_OF_STEP.equals(remote.state().refusal);
    }

    private Span rest() {
        return new Span(
                MessageBox.QUEUE,
                remote.handle(),
                Math.max(next, remote.acknowledged().sequence()),
                Long.MAX_VALUE);
    }
}
