package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.node.StoreReads;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreViews;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The messages that wait for some services, in the order in which they would be received, read with no lock as they are
 * asked for. A dialog's messages come together, and expired ones are left out. For one thread.
 */
public final class Browser implements Iterator<Received> {

    private static final int PAGE = 64;

    private final StoreReads reads;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final Set<Integer> services;
    private final Set<UUID> dialogsSeen = new HashSet<>();
    private final Deque<ConversationEndpoint> endpoints = new ArrayDeque<>();
    private final Deque<Received> messages = new ArrayDeque<>();
    private Predicate<Received> shown = message -> true;
    private @Nullable Received next;
    private Rank listedUpTo = Rank.FIRST;
    private long nextSequence = Long.MIN_VALUE;

    public Browser(StoreReads reads, Catalogs catalogs, InstantSource clock, Set<Integer> services) {
        this.reads = reads;
        this.catalogs = catalogs;
        this.clock = clock;
        this.services = services;
    }

    /** Leaves out the messages that fail a test. It is given them without their large bodies, which are then not read. */
    public Browser showing(Predicate<Received> test) {
        shown = test;
        return this;
    }

    @Override
    public boolean hasNext() {
        while (next == null) {
            if (!messages.isEmpty()) {
                next = Optional.of(messages.removeFirst())
                        .filter(shown)
                        .flatMap(this::withBody)
                        .orElse(null);
            } else if (!endpoints.isEmpty()) {
                readMore(endpoints.getFirst());
            } else if (!listMore()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public Received next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Received found = requireNonNull(next);
        next = null;
        return found;
    }

    /** Empty if the message has gone since it was listed. */
    private Optional<Received> withBody(Received listed) {
        if (listed.message().content().isLoaded()) {
            return Optional.of(listed);
        }
        long sequence = listed.message().sequence();
        Span place = new Span(MessageBox.QUEUE, listed.dialog().handle(), sequence, sequence);
        return reads.read(store -> store.messages(place, Budget.of(1))).stream()
                .findFirst()
                .map(message -> new Received(listed.dialog(), listed.group(), message));
    }

    private boolean listMore() {
        List<StoreViews.Placed> offers = reads.read(store -> store.waiting(services, listedUpTo, PAGE));
        for (StoreViews.Placed offer : offers) {
            ConversationEndpoint endpoint = offer.dialog().endpoint();
            if (offer.dialog().plain() != null
                    ? endpoint.terms().expiresAt() > clock.millis()
                            && shown.test(new Received(
                                    DialogFacts.of(endpoint.terms(), catalogs.current()),
                                    endpoint.group(),
                                    offer.message()))
                    : dialogsSeen.add(endpoint.handle())) {
                endpoints.add(endpoint);
            }
            listedUpTo = offer.rank();
        }
        return !offers.isEmpty();
    }

    private void readMore(ConversationEndpoint endpoint) {
        DialogFacts facts = DialogFacts.of(endpoint.terms(), catalogs.current());
        for (Message message : reads.read(store -> store.messages(
                new Span(MessageBox.QUEUE, endpoint.handle(), nextSequence, Long.MAX_VALUE),
                Budget.ofSmallBodies(PAGE)))) {
            messages.add(new Received(facts, endpoint.group(), message));
            nextSequence = message.sequence() + 1;
        }
        if (messages.isEmpty() || facts.isPlain()) {
            endpoints.removeFirst();
            nextSequence = Long.MIN_VALUE;
        }
    }
}
