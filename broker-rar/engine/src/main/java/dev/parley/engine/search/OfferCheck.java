package dev.parley.engine.search;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.listing.RankRange;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Span;
import dev.parley.engine.poison.ConsumedMessages;
import dev.parley.engine.poison.Redelivery;
import dev.parley.engine.request.MessageFilter;
import dev.parley.engine.store.DialogLock;
import dev.parley.engine.store.Offer;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.work.Candidate;
import dev.parley.engine.work.UnitOfWork;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Decides about each message that one search meets, and notes why it skips those that it must read again. A refused
 * message holds up its dialog, but not the other plain messages of its group.
 */
final class OfferCheck {

    /** A busy group with more messages than this has a deep backlog. */
    private static final int SHALLOW = 64;

    private final UnitOfWork unit;
    private final Redelivery redelivery;
    private final ConsumedMessages consumed;
    private final Search search;

    /** The busy groups, and how many of their messages have been skipped. */
    private final Map<UUID, Integer> busy = new HashMap<>();

    /** The groups whose next message must be tried alone. */
    private final Set<UUID> alone = new HashSet<>();

    // The held dialogs that have been read. A dialog can be listed once for each of its messages.
    private final Set<UUID> empty = new HashSet<>();
    private final Set<UUID> refused = new HashSet<>();

    private final List<Skipped> skipped = new ArrayList<>();
    private boolean metDeepBacklog;
    private boolean mustMakeWay;

    private boolean needsPolling;

    OfferCheck(Searcher searcher, Search search) {
        unit = searcher.unit();
        redelivery = searcher.tracker().redelivery();
        consumed = searcher.tracker().consumed();
        this.search = search;
    }

    /** A new pass takes more arrivals as settled, and a dialog that was empty may have one of them. */
    void passBegins() {
        empty.clear();
    }

    boolean hasMetDeepBacklog() {
        return metDeepBacklog;
    }

    /** Whether the transaction gets no more messages, as one that must be tried alone is next. */
    boolean mustMakeWay() {
        return mustMakeWay;
    }

    boolean needsPolling() {
        return needsPolling;
    }

    /** The messages that have been skipped since the last call. */
    List<Skipped> takeSkipped() {
        List<Skipped> taken = List.copyOf(skipped);
        skipped.clear();
        return taken;
    }

    /** Whether no message of the group can be taken, so that the store need not read any. */
    boolean isUnavailable(UUID group) {
        return unit.isHeldByAnother(group) || consumed.acquired().hasGroup(group) || hasPlainMessage(group);
    }

    boolean isHeldBack(UUID group) {
        return redelivery.holdsBack(group, consumed);
    }

    /** Whether it is the group of a single plain message, which this transaction has taken. */
    private boolean hasPlainMessage(UUID group) {
        return Handles.isPlain(group)
                && (consumed.acquired().hasGroup(group)
                        || unit.held(group).filter(HeldDialog::isEnded).isPresent());
    }

    /** Whether the message is worth its group's lock. That is asked first, as a session may keep its locks for long. */
    boolean isWanted(Offer offer, RankRange ranks) {
        StoreViews.Placed waiting = offer.waiting();
        if (hasPlainMessage(offer.group())) {
            skipped.add(new Skipped.Consumed(ranks, offer.group()));
            return false;
        }
        if (waiting == null
                || consumed.acquired().hasGroup(offer.group())
                || busy.containsKey(offer.group())
                || alone.contains(offer.group())) {
            skipAsBusy(offer, ranks);
            return false;
        }
        ConversationEndpoint endpoint = waiting.dialog().endpoint();
        if (unit.held(endpoint.handle()).isPresent()) {
            return true;
        }
        Candidate unlocked = new Candidate(HeldDialog.loaded(waiting.dialog()), waiting.message());
        boolean isNext = waiting.message().sequence() <= endpoint.counters().nextReceive();
        if (unit.isHeldByAnother(offer.group())
                || unit.isReservedForOthers(offer.group())
                || waiting.dialog().parked()
                || (isNext && mustWait(unlocked))) {
            skipAsBusy(offer, ranks);
            return false;
        }
        boolean selected = selects(unlocked);
        if (!selected || !isNext) {
            refuse(endpoint.handle(), ranks, selected ? 0 : retryAt(unlocked));
        }
        return selected && isNext;
    }

    /** Locks the group of a wanted message, and returns what the caller gets from it. */
    List<Candidate> take(Offer offer, RankRange ranks) {
        UUID handle = requireNonNull(offer.waiting()).dialog().endpoint().handle();
        if (unit.held(handle).isEmpty() && !tryLock(requireNonNull(offer.waiting()))) {
            skipAsBusy(offer, ranks);
            return List.of();
        }
        HeldDialog dialog = unit.held(handle).orElse(null);
        if (dialog == null) {
            return List.of();
        }
        if (refused.contains(handle)) {
            refuse(handle, ranks, 0);
            return List.of();
        }
        List<Candidate> read = empty.contains(handle) || dialog.isFinished()
                ? List.of()
                : search.read().apply(dialog);
        if (read.isEmpty()) {
            empty.add(handle);
            skipped.add(new Skipped.Consumed(ranks, dialog.group()));
            return read;
        }
        List<Candidate> admitted = search.admit().apply(read);
        if (admitted.isEmpty()) {
            skipAsBusy(offer, ranks);
        } else if (!selects(admitted.get(0))) {
            refused.add(handle);
            refuse(handle, ranks, Handles.isPlain(handle) ? retryAt(admitted.get(0)) : 0);
            return List.of();
        }
        return admitted;
    }

    /** As {@link #take}, but gives nothing for a message that is not wanted. */
    List<Candidate> takeIfWanted(Offer offer) {
        RankRange ranks = RankRange.of(offer.rank());
        return isWanted(offer, ranks) ? take(offer, ranks) : List.of();
    }

    void skipAsBusy(Offer offer, RankRange ranks) {
        if (alone.contains(offer.group())) {
            needsPolling = true;
            skipped.add(new Skipped.Alone(ranks));
            return;
        }
        boolean deep = busy.merge(offer.group(), 1, Integer::sum) > SHALLOW;
        metDeepBacklog |= deep;
        needsPolling |= !unit.isHeldByAnother(offer.group()) && !isHeldBack(offer.group());
        skipped.add(new Skipped.Busy(
                ranks, offer.group(), deep || consumed.acquired().hasGroup(offer.group())));
    }

    /** A marked message is judged before it is locked, as a lock would hold up the node whose consumer still has it. */
    private boolean tryLock(StoreViews.Placed waiting) {
        HeldDialog dialog = HeldDialog.loaded(waiting.dialog());
        Span message = new Candidate(dialog, waiting.message()).span();
        DialogLock lock = unit.tryDialogUnlessMarked(message, 0, this::isHeldBack);
        if (lock instanceof DialogLock.Marked free) {
            Candidate marked = new Candidate(dialog, waiting.message().withMark(free.mark()));
            redelivery.foundFree(marked);
            lock = mustWait(marked) ? lock : unit.tryDialogUnlessMarked(message, free.mark(), this::isHeldBack);
        }
        return !(lock instanceof DialogLock.Busy || lock instanceof DialogLock.Marked);
    }

    private boolean mustWait(Candidate unlocked) {
        if (redelivery.join(List.of(unlocked), consumed, search.paced()).isEmpty()) {
            alone.add(unlocked.dialog().group());
            mustMakeWay |= redelivery.passedOver(unlocked, consumed);
            return true;
        }
        return redelivery.isKnownToWait(unlocked, consumed, search.paced());
    }

    private void refuse(UUID handle, RankRange ranks, long retryAt) {
        if (retryAt != ConversationEndpoint.NEVER) {
            needsPolling = true;
            skipped.add(new Skipped.Refused(ranks, handle, retryAt));
        }
    }

    private boolean selects(Candidate candidate) {
        return search.filter() == MessageFilter.ALL || search.filter().selects(candidate.asReceived(unit.catalog()));
    }

    private long retryAt(Candidate refusal) {
        return search.filter().retryAt(refusal.asReceived(unit.catalog()));
    }
}
