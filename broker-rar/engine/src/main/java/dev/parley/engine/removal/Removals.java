package dev.parley.engine.removal;

import dev.parley.MessageKind;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.message.Delays;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.model.SharedGroups;
import dev.parley.engine.model.Span;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.PlainSend;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Changes;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.table.ContestedPostRow;
import dev.parley.engine.table.RowChange;
import dev.parley.engine.table.Tables;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The one way by which messages leave the store, for one commit. Each method names what becomes of them, and the store
 * counts the application messages that are set aside or destroyed in that same commit.
 */
public final class Removals {

    private static final int MESSAGES_PER_BATCH = 256;
    private static final long BYTES_PER_COMMIT = 8 << 20;

    /**
     * How far setting a span aside has come.
     *
     * @param next the sequence number to go on from
     * @param done false if the span may hold more
     */
    public record Batch(long next, boolean done) {}

    private final StoreTransaction store;
    private final Changes changes;
    private final Catalogs catalogs;
    private final InstantSource clock;
    private final Supplier<UUID> ids;
    private final SetAsideIds setAsideIds;
    private final Set<Integer> reached = new HashSet<>();
    private long bytesLeft = BYTES_PER_COMMIT;

    public Removals(
            StoreTransaction store,
            Changes changes,
            Catalogs catalogs,
            InstantSource clock,
            Supplier<UUID> ids,
            SetAsideIds setAsideIds) {
        this.setAsideIds = setAsideIds;
        this.store = store;
        this.changes = changes;
        this.catalogs = catalogs;
        this.clock = clock;
        this.ids = ids;
    }

    /** The services that get dead letters or contested posts, whose readers are to be woken after the commit. */
    public Set<Integer> reached() {
        return reached;
    }

    public void received(Span span, boolean retain) {
        (retain ? changes.retained() : changes.taken()).add(span);
    }

    /**
     * Removes messages that are now in their next place: a local queue, or another broker that has acknowledged them.
     */
    public void passedOn(Span span) {
        changes.taken().add(span);
    }

    /** Puts a loaded message into a remote endpoint's queue. Its stored copy must be removed with {@link #passedOn}. */
    public void passOn(Message message, UUID remote) {
        changes.put().add(new Changes.Put(MessageBox.QUEUE, remote, message));
    }

    /** Drops Timer and Error messages, which have the negative numbers. */
    public void dropNotices(UUID handle) {
        changes.taken().add(new Span(MessageBox.QUEUE, handle, Long.MIN_VALUE, -1));
    }

    /** Drops what RETENTION has kept. */
    public void dropCopies(UUID handle) {
        Stream.of(MessageBox.RECEIVED, MessageBox.SENT)
                .forEach(box -> changes.taken().add(Span.all(box, handle)));
    }

    public void destroy(Span span, Removal reason) {
        changes.destroyed().add(new Changes.Destroy(span, reason));
    }

    /**
     * Counts a loaded message as destroyed. It deletes nothing: the message is not stored, or another method removes
     * it.
     */
    public void destroy(Message message, Removal reason) {
        if (message.kind() == MessageKind.APPLICATION) {
            changes.counted().add(reason);
        }
    }

    /** Counts messages that were never stored, as their receivers had ended. */
    public void discardUnsent(int count) {
        changes.counted().addAll(Collections.nCopies(count, Removal.ENDED));
    }

    public void removeSkipped(UUID id, Removal reason) {
        changes.rows().add(RowChange.delete(Tables.SET_ASIDE, id));
        changes.counted().add(reason);
    }

    /** Counts a message that an operator has taken from its dialog. */
    public void count(Removal reason) {
        changes.counted().add(reason);
    }

    /** Gives a queued message a new body. Its original must be set aside by another method. */
    public void correct(UUID handle, Message corrected) {
        changes.corrected().add(new Changes.Put(MessageBox.QUEUE, handle, corrected));
    }

    /**
     * Deletes an endpoint. Another method must have removed each of its application messages, in this commit or before.
     */
    public void removeEndpoint(ConversationEndpoint stored) {
        changes.removed().add(stored.handle());
        changes.vacated().add(stored.group());
    }

    /** Removes a plain message. A null reason means that it was received, or has been set aside. */
    public void remove(PlainMessage plain, @Nullable Removal reason) {
        changes.plainRemoved().add(new Changes.RemovePlain(plain.handle(), reason));
        changes.vacated().add(plain.group());
    }

    /** Removes a plain message whose time to live has run out. If it is to be kept, it may stay for a later commit, as one that is set aside does. */
    public void expire(PlainMessage plain, Addressee meantFor) {
        Catalog catalog = catalogs.current();
        Optional<Service> keeper = ExpiryQueue.of(plain, catalog);
        if (keeper.isPresent()) {
            if (bytesLeft <= 0) {
                return;
            }
            String origin = meantFor.facts().service();
            Message entry = ExpiryQueue.entry(load(plain), origin, plain.expiresAt(), clock.millis());
            post(
                    new PlainSend(keeper.get().id(), origin, null, plain.priority(), 0, ConversationEndpoint.NEVER),
                    entry,
                    catalog);
        }
        remove(plain, Removal.EXPIRED);
    }

    /** Puts a delayed plain message into its queue, behind those that are there. */
    public void release(PlainMessage due, Message message) {
        changes.plainRemoved().add(new Changes.RemovePlain(due.handle(), null));
        changes.posted().add(new Changes.Post(due, message));
    }

    /** Puts a post that was contested into its queue. */
    public void admit(ContestedPostRow post) {
        changes.rows().add(RowChange.delete(Tables.CONTESTED_POST, post.id()));
        changes.posted().add(new Changes.Post(post.plain(), post.message()));
        reached.add(post.service());
    }

    public void destroyDuplicate(ContestedPostRow post) {
        changes.rows().add(RowChange.delete(Tables.CONTESTED_POST, post.id()));
        changes.counted().add(Removal.DUPLICATE);
    }

    /** Cancels the group's reminders, unless it still has a dialog that is open, or is a group of one-way messages. */
    public void dialogLeft(UUID group) {
        if (!SharedGroups.includes(group) && !Handles.isPlain(group)) {
            changes.dialogsLeft().add(group);
        }
    }

    /** Sets a plain message aside, unless this commit holds enough bytes already. It then stays for a later one. */
    public void setAside(PlainMessage plain, Addressee meantFor, SetAsideCause cause) {
        if (bytesLeft > 0) {
            setAside(load(plain), meantFor, cause);
            remove(plain, null);
        }
    }

    /**
     * Sets the first application messages of a span aside, as many as one commit should hold, and drops the broker's
     * own among them.
     *
     * @param meantFor the side that was to receive them
     */
    public Batch setAside(Span span, Addressee meantFor, SetAsideCause cause) {
        long next = span.first();
        for (int left = MESSAGES_PER_BATCH; left > 0 && bytesLeft > 0; ) {
            List<Message> messages =
                    store.messages(new Span(span.box(), span.handle(), next, span.last()), new Budget(left, bytesLeft));
            if (messages.isEmpty()) {
                return new Batch(next, true);
            }
            for (Message message : messages) {
                bytesLeft -= message.content().size();
                if (message.kind() == MessageKind.APPLICATION) {
                    setAside(message, meantFor, cause);
                }
            }
            long last = messages.get(messages.size() - 1).sequence();
            changes.taken().add(new Span(span.box(), span.handle(), next, last));
            next = last + 1;
            left -= messages.size();
        }
        return new Batch(next, false);
    }

    /** Sets a loaded message aside. Its stored copy, if it has one, must be removed by another method. */
    public void setAside(Message message, Addressee meantFor, SetAsideCause cause) {
        long now = clock.millis();
        // A message that waits behind a delayed one is dated from the end of that delay. A replay must not let it
        // overtake.
        boolean delayed = cause.reason() == SetAsideReason.UNDELIVERED && message.enqueuedAt() > now;
        setAside(
                new SetAsideMessage(
                        setAsideIds.next(),
                        meantFor,
                        delayed ? Delays.heldUntil(message, message.enqueuedAt()) : message,
                        now,
                        cause.reason(),
                        cause.text()),
                cause.deadLetter());
    }

    public void setAside(SetAsideMessage kept, boolean deadLetter) {
        Catalog catalog = catalogs.current();
        Optional<Service> deadLetters = catalog.services()
                .find(PoisonHandling.DEAD_LETTERS)
                .filter(service -> deadLetter
                        && !service.name().equals(kept.service())
                        && catalog.acceptsPlainMessages(service.id()));
        if (deadLetters.isPresent()) {
            // A dialog's dead letters share one group, which keeps their order for any number of readers.
            String group = kept.facts().isPlain() ? null : kept.dialog().toString();
            PlainSend send = new PlainSend(
                    deadLetters.get().id(),
                    kept.service(),
                    group,
                    kept.addressee().priority(),
                    0,
                    ConversationEndpoint.NEVER);
            post(send, DeadLetter.of(kept), catalog);
        } else {
            changes.rows().add(RowChange.put(kept.toRow()));
        }
        changes.counted().add(Removal.SET_ASIDE);
    }

    private Message load(PlainMessage plain) {
        Message message = store.messages(Span.all(plain.box(), plain.handle()), Budget.of(1))
                .get(0);
        bytesLeft -= message.content().size();
        return message;
    }

    private void post(PlainSend send, Message message, Catalog catalog) {
        changes.posted().add(send.toPost(message, catalog.reviews().forPlainMessages(), ids.get()));
        reached.add(send.service());
    }
}
