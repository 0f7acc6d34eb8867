package dev.parley.engine.transaction;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.DialogError;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.message.RequestedContent;
import dev.parley.engine.model.Handles;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.Removal;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.removal.SetAsideCause;
import dev.parley.engine.sql.DialogRequest;
import dev.parley.engine.sql.RequestedMessage;
import dev.parley.engine.sql.RequestedPost;
import dev.parley.engine.work.UnitOfWork;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Accounts for the messages of requests from SQL that one transaction cannot send. */
final class RefusedRequests {

    private static final Logger LOG = LoggerFactory.getLogger(RefusedRequests.class);

    private final UnitOfWork unit;
    private boolean reported;

    RefusedRequests(UnitOfWork unit) {
        this.unit = unit;
    }

    static DialogError errorOf(BrokerException refusal) {
        return new DialogError(-refusal.errorNumber(), requireNonNull(refusal.getMessage()));
    }

    void setAside(RequestedPost post, BrokerException refusal) {
        DialogFacts meantFor = DialogFacts.ofPost(Handles.plain(unit.newId()), storable(post.service()));
        setAside(messageOf(0, post.message(), post.groupKey()), meantFor, post.service(), refusal);
    }

    void setAside(DialogRequest.Side sender, long sequence, RequestedMessage message, BrokerException refusal) {
        DialogFacts meantFor = new DialogFacts(
                Handles.opposite(sender.handle()),
                sender.conversation(),
                !sender.initiator(),
                sender.farService(),
                sender.service(),
                sender.contract());
        setAside(messageOf(sequence, message, null), meantFor, sender.service(), refusal);
    }

    /** Counts a message that NEW_BROKER has destroyed. */
    void drop(RequestedMessage message) {
        Message dropped = messageOf(0, message, null);
        unit.removeAtCommit(removals -> removals.destroy(dropped, Removal.DROPPED));
    }

    /** Logs only the first refusal, as one statement can make very many requests. */
    void report(BrokerException refusal) {
        if (!reported) {
            reported = true;
            LOG.warn(
                    "A request from SQL is refused with error {}: {} The messages that cannot be sent are set aside.",
                    refusal.errorNumber(),
                    refusal.getMessage());
        }
    }

    /** The queue of {@code service} decides whether the message becomes a dead letter. */
    private void setAside(Message message, DialogFacts meantFor, String service, BrokerException refusal) {
        report(refusal);
        Catalog catalog = unit.catalog();
        String why = storable(SetAsideCause.describe(errorOf(refusal)));
        SetAsideCause cause = catalog.services()
                .find(service)
                .map(found -> SetAsideCause.of(SetAsideReason.UNDELIVERED, why, catalog, found.id()))
                .orElseGet(() -> new SetAsideCause(SetAsideReason.UNDELIVERED, why, false));
        unit.removeAtCommit(
                removals -> removals.setAside(message, new Addressee(meantFor, null, Priority.DEFAULT_LEVEL), cause));
    }

    private Message messageOf(long sequence, RequestedMessage message, @Nullable String groupKey) {
        Validation validation = unit.catalog()
                .messageTypes()
                .find(message.type())
                .map(MessageType::validation)
                .orElse(Validation.NONE);
        return new Message(
                sequence,
                new Message.Label(MessageKind.APPLICATION, storable(message.type()), validation),
                RequestedContent.wholeEnvelopeOf(message, groupKey).around(message.body()),
                unit.now());
    }

    /** Another database's text can have a NUL, which not every store can keep. */
    private static String storable(String text) {
        return text.replace('\0', '?');
    }
}
