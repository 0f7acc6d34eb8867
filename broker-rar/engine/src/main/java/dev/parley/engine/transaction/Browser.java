package dev.parley.engine.transaction;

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
import java.util.Set;
import java.util.UUID;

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
    private Rank listedUpTo = Rank.FIRST;
    private long nextSequence = Long.MIN_VALUE;

    public Browser(StoreReads reads, Catalogs catalogs, InstantSource clock, Set<Integer> services) {
        this.reads = reads;
        this.catalogs = catalogs;
        this.clock = clock;
        this.services = services;
    }

    @Override
    public boolean hasNext() {
        while (messages.isEmpty() && (!endpoints.isEmpty() || listMore())) {
            if (!endpoints.isEmpty()) {
                readMore(endpoints.getFirst());
            }
        }
        return !messages.isEmpty();
    }

    @Override
    public Received next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return messages.removeFirst();
    }

    private boolean listMore() {
        List<StoreViews.Placed> offers = reads.read(store -> store.waiting(services, listedUpTo, PAGE));
        for (StoreViews.Placed offer : offers) {
            ConversationEndpoint endpoint = offer.dialog().endpoint();
            if (offer.dialog().plain() != null
                    ? endpoint.terms().expiresAt() > clock.millis()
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
                new Span(MessageBox.QUEUE, endpoint.handle(), nextSequence, Long.MAX_VALUE), Budget.of(PAGE)))) {
            messages.add(new Received(facts, endpoint.group(), message));
            nextSequence = message.sequence() + 1;
        }
        if (messages.isEmpty() || facts.isPlain()) {
            endpoints.removeFirst();
            nextSequence = Long.MIN_VALUE;
        }
    }
}
