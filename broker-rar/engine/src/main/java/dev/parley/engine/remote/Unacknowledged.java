package dev.parley.engine.remote;

import dev.parley.MessageKind;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.DialogFacts;
import dev.parley.engine.Removals;
import dev.parley.engine.SetAsideCause;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.store.Box;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.Message;
import dev.parley.engine.store.Removal;
import dev.parley.engine.store.Span;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Disposes of the messages in a stand-in's queue that the far broker will never acknowledge, for one transaction. They are
 * set aside, unless whoever ended this side has asked for them to go and the far broker is known not to have them.
 * WITH CLEANUP and NEW_BROKER destroy them in any case, as they are the way to be rid of a broker that never answers.
 */
final class Unacknowledged {
    private static final Logger LOG = LoggerFactory.getLogger(Unacknowledged.class);

    private final StandIn standIn;
    private final Removals removals;
    private long next;
    private boolean done;

    Unacknowledged(StandIn standIn, Removals removals) {
        this.standIn = standIn;
        this.removals = removals;
    }

    boolean areGone() {
        return done;
    }

    /** Does one batch. Only for a stand-in whose endpoint has gone, so that no message can be added. */
    void dispose(Catalog catalog) {
        List<Message> first = done ? List.of() : standIn.unsent(rest().first(), Budget.of(1));
        if (first.isEmpty()) {
            done = true;
            return;
        }
        removal().ifPresentOrElse(this::destroy, () -> setAside(catalog, first.get(0)));
    }

    private Optional<Removal> removal() {
        LinkState state = standIn.state();
        if (state.forgottenAs != null) {
            return Optional.of(state.forgottenAs);
        }
        return standIn.farewell()
                .filter(farewell -> Farewell.isCleanup(farewell) || (state.closeAcknowledged && isInStep()))
                .flatMap(Farewell::removal);
    }

    private void destroy(Removal reason) {
        removals.destroy(rest(), reason);
        done = true;
    }

    private void setAside(Catalog catalog, Message first) {
        Endpoint.Terms far = standIn.terms();
        LinkState state = standIn.state();
        String cause = cause();
        Removals.Batch batch = removals.setAside(
                rest(),
                new DialogFacts(
                        far.handle(),
                        far.conversation(),
                        far.initiator(),
                        state.farService,
                        far.farService(),
                        state.contract),
                far.priority(),
                SetAsideCause.of(SetAsideReason.UNDELIVERED, cause, catalog, state.ownService));
        next = batch.next();
        done = batch.done();
        if (first.kind() == MessageKind.APPLICATION
                && first.sequence() == standIn.acknowledged().sequence()
                && next > first.sequence()) {
            LOG.warn(
                    "Dialog {} to '{}' has closed, and its messages from number {} on are set aside. {}",
                    far.farHandle(),
                    Parcel.oneLine(state.farService),
                    first.sequence(),
                    Parcel.oneLine(cause));
        }
    }

    private String cause() {
        LinkState state = standIn.state();
        boolean cleanedUp = standIn.farewell().filter(Farewell::isCleanup).isPresent();
        String why = Optional.ofNullable(state.refusal)
                .or(() -> Optional.ofNullable(state.farError))
                .or(standIn::error)
                .or(() -> state.farClosed || cleanedUp ? Optional.empty() : Optional.of(FarErrors.EXPIRED))
                .map(SetAsideCause::describe)
                .orElse(state.farClosed ? "The far side has ended the dialog." : "The dialog was ended WITH CLEANUP.");
        return (state.receiptIsFinal && isInStep()
                        ? "The far service did not get the message. "
                        : "The message was not acknowledged, but may have arrived. ")
                + why;
    }

    /** If not, another copy of either store may have passed a message on, whatever this far broker says. */
    private boolean isInStep() {
        return !FarErrors.OUT_OF_STEP.equals(standIn.state().refusal);
    }

    private Span rest() {
        return new Span(
                Box.QUEUE,
                standIn.handle(),
                Math.max(next, standIn.acknowledged().sequence()),
                Long.MAX_VALUE);
    }
}
