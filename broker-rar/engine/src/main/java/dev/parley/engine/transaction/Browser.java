package dev.parley.engine.transaction;

import dev.parley.engine.Engine;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.Received;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.Span;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** The messages that wait for some services, in the order of service, read with no lock as they are asked for. For one thread. */
public final class Browser implements Iterator<Received> {

    private static final int PAGE = 64;

    private final Engine engine;
    private final Set<Integer> services;
    private final Set<UUID> dialogsSeen = new HashSet<>();
    private final Deque<ConversationEndpoint> endpoints = new ArrayDeque<>();
    private final Deque<Received> messages = new ArrayDeque<>();
    private Rank listedUpTo = Rank.FIRST;
    private long nextSequence = Long.MIN_VALUE;

    /** A dialog's messages come together, and one-shots that have expired are left out. */
    public Browser(Engine engine, Set<Integer> services) {
        this.engine = engine;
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
        List<StoreViews.Placed> offers = read(store -> store.waiting(services, listedUpTo, PAGE));
        for (StoreViews.Placed offer : offers) {
            ConversationEndpoint endpoint = offer.dialog().endpoint();
            if (PlainSend.isHandle(endpoint.handle())
                    ? endpoint.terms().expiresAt() > engine.now()
                    : dialogsSeen.add(endpoint.handle())) {
                endpoints.add(endpoint);
            }
            listedUpTo = offer.rank();
        }
        return !offers.isEmpty();
    }

    private void readMore(ConversationEndpoint endpoint) {
        DialogFacts facts = DialogFacts.of(endpoint.terms(), engine.catalogs().current());
        for (Message message : read(store -> store.messages(
                new Span(MessageBox.QUEUE, endpoint.handle(), nextSequence, Long.MAX_VALUE), Budget.of(PAGE)))) {
            messages.add(new Received(facts, endpoint.group(), message));
            nextSequence = message.sequence() + 1;
        }
        if (messages.isEmpty() || facts.isOneShot()) {
            endpoints.removeFirst();
            nextSequence = Long.MIN_VALUE;
        }
    }

    private <T> List<T> read(Function<StoreTransaction, List<T>> query) {
        engine.requireOpen();
        StoreTransaction store = engine.store().begin();
        try {
            return query.apply(store);
        } finally {
            store.rollback();
        }
    }
}
