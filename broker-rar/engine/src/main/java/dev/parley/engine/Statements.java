package dev.parley.engine;

import static java.util.Objects.requireNonNull;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.OutgoingMessage;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Contract;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.MessageType;
import dev.parley.engine.catalog.QualifiedName;
import dev.parley.engine.catalog.SentBy;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.Content;
import dev.parley.engine.store.Endpoint;
import dev.parley.engine.store.StoredDialog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The conversation statements of one transaction. A statement that is refused has changed nothing.
 *
 * <p>Only for use inside {@link Transaction#run}.
 */
public final class Statements {

    static final int DEFAULT_PRIORITY = 5;

    private static final int MAX_FAR_SERVICE = 256;
    private static final Duration MIN_LIFETIME = Duration.ofSeconds(1);
    private static final Duration MAX_DURATION = Duration.ofSeconds(Integer.MAX_VALUE);

    private final Engine engine;
    private final Holdings holdings;
    private final Receiver receiver;

    Statements(Engine engine, Holdings holdings, Receiver receiver) {
        this.engine = engine;
        this.holdings = holdings;
        this.receiver = receiver;
    }

    public DialogFacts beginDialog(NewDialog dialog) {
        String from = dialog.from();
        String to = dialog.to();
        if (from == null || to == null) {
            throw new BrokerException(8421, "A dialog needs both its services. Give from(...) and to(...).");
        }
        if (to.isEmpty() || to.length() > MAX_FAR_SERVICE || to.indexOf(0) >= 0) {
            throw new BrokerException(
                    8412,
                    "The target service '%s' is no service name. Give 1 to %d characters, none of them NUL."
                            .formatted(to, MAX_FAR_SERVICE));
        }
        Service service = lookUp(Catalog::services, from, 8423, "service");
        Contract contract = lookUp(Catalog::contracts, dialog.contract(), 8425, "contract");
        long expiresAt = deadline(dialog.lifetime());
        HeldGroup group = groupFor(dialog);
        requireOwner(group, service.id(), 9610);
        Endpoint.Terms terms = new Endpoint.Terms(
                engine.newId(),
                engine.newId(),
                engine.newId(),
                true,
                service.id(),
                to,
                contract.id(),
                DEFAULT_PRIORITY,
                expiresAt);
        holdings.add(HeldDialog.begun(terms, group.id()));
        return DialogFacts.of(terms, engine.catalogs().current());
    }

    public DialogFacts resume(UUID handle) {
        return DialogFacts.of(holdings.dialog(handle).terms(), engine.catalogs().current());
    }

    public UUID groupOf(UUID handle) {
        return holdings.dialog(handle).group();
    }

    public DialogState stateOf(UUID handle) {
        return holdings.find(handle).map(HeldDialog::state).orElse(DialogState.CLOSED);
    }

    public boolean canSend(UUID handle) {
        return holdings.find(handle).map(HeldDialog::promiseSend).orElse(false);
    }

    /** Whether this transaction has ended the dialog. Takes no lock. */
    public boolean hasEnded(UUID handle) {
        return holdings.held(handle).map(HeldDialog::isEnded).orElse(false);
    }

    public void send(UUID handle, OutgoingMessage message) {
        HeldDialog dialog = holdings.dialog(handle);
        dialog.requireSendable();
        MessageType type = lookUp(Catalog::messageTypes, message.type(), 8428, "message type");
        if (SystemMessages.includes(type)) {
            throw new BrokerException(
                    8431, "Only the broker sends '" + type.name() + "'. Use end, endWithError or setTimer.");
        }
        Catalog catalog = engine.catalogs().current();
        Contract contract = catalog.contracts().get(dialog.terms().contract());
        SentBy sentBy = contract.messageTypes().get(type.id());
        if (sentBy == null || !sentBy.allows(dialog.terms().initiator())) {
            throw Refusals.notInContract(catalog, contract, type, dialog.terms().initiator());
        }
        Content content = new Content(message.body(), new Envelope(message.isText(), message.headers()).encode());
        if (content.body().length > engine.limits().maxBodySize()) {
            throw Refusals.bodyTooBig(
                    type, content.body().length, engine.limits().maxBodySize());
        }
        if (content.envelope().length > Limits.MAX_ENVELOPE_SIZE) {
            throw Refusals.headersTooBig(type, content.envelope().length);
        }
        dialog.send(SystemMessages.label(MessageKind.APPLICATION, type), content, engine.now());
    }

    public List<Received> receive(Selection selection) {
        return receiver.receive(selection);
    }

    public Optional<UUID> nextGroup(QualifiedName queue) {
        return receiver.nextGroup(queue);
    }

    public void setTimer(UUID handle, Duration timeout) {
        if (timeout.isNegative() || timeout.compareTo(MAX_DURATION) > 0) {
            throw Refusals.invalid("A timer of " + timeout + " is out of range. Give from zero to 68 years.");
        }
        holdings.dialog(handle).setTimer(engine.now() + timeout.toMillis());
    }

    public void move(UUID handle, UUID group) {
        HeldDialog dialog = holdings.dialog(handle);
        if (dialog.isEnded()) {
            throw Refusals.wrongState(8438, "move", dialog.terms(), dialog.state());
        }
        requireOwner(holdings.group(group), dialog.terms().service(), 8439);
        holdings.groupOf(dialog).remove(dialog);
        dialog.moveTo(group);
        holdings.add(dialog);
    }

    public void end(UUID handle, Ending ending) {
        HeldDialog dialog = holdings.dialog(handle);
        dialog.end(ending);
        holdings.groupOf(dialog).head(null);
    }

    public Optional<String> transmissionStatus(UUID handle) {
        HeldDialog dialog = holdings.find(handle).orElse(null);
        StoredDialog stored = dialog == null ? null : dialog.stored();
        if (dialog == null || stored == null || !dialog.outbox().hasStoredBacklog()) {
            return Optional.empty();
        }
        if (!dialog.isFlowing()) {
            return Optional.of("The dialog is " + dialog.state() + ", so these messages are discarded when it ends.");
        }
        return Courier.obstacle(engine.catalogs().current(), dialog.terms(), stored.peer())
                .or(() -> Optional.of("The way is clear. The messages go on as soon as the dialog's group is free."));
    }

    /**
     * For the sweeper: holds a dialog, so that the commit does what is due on it.
     *
     * @return the bytes fetched from the transmission queue; empty if the dialog is gone or its group is locked
     */
    OptionalLong tend(UUID handle, Budget transmissions) {
        holdings.tryDialog(handle);
        HeldDialog dialog = holdings.held(handle).orElse(null);
        if (dialog == null) {
            return OptionalLong.empty();
        }
        if (!dialog.isFlowing() || !dialog.outbox().hasStoredBacklog()) {
            return OptionalLong.of(0);
        }
        StoredDialog.Peer peer = requireNonNull(dialog.stored()).peer();
        boolean blocked = Courier.obstacle(engine.catalogs().current(), dialog.terms(), peer)
                .isPresent();
        // One message is enough for the courier to find that the way is still blocked.
        return OptionalLong.of(dialog.outbox().fetch(holdings.store(), blocked ? Budget.of(1) : transmissions));
    }

    private <T> T lookUp(Function<Catalog, Index<String, T>> kind, String name, int errorNumber, String noun) {
        Index<String, T> index = kind.apply(
                holdings.catalog(catalog -> kind.apply(catalog).find(name).isPresent()));
        return index.find(name).orElseThrow(() -> Refusals.noSuchObject(errorNumber, noun, name, index));
    }

    private long deadline(@Nullable Duration lifetime) {
        if (lifetime == null) {
            return Endpoint.NEVER;
        }
        if (lifetime.compareTo(MIN_LIFETIME) < 0 || lifetime.compareTo(MAX_DURATION) > 0) {
            throw new BrokerException(
                    8411, "A lifetime of " + lifetime + " is out of range. Give from one second to 68 years.");
        }
        return engine.now() + lifetime.toMillis();
    }

    private HeldGroup groupFor(NewDialog dialog) {
        if (dialog.relatedDialog() != null && dialog.group() != null) {
            throw Refusals.invalid("A new dialog can be related to a dialog or put in a group. Give only one of them.");
        }
        if (dialog.relatedDialog() != null) {
            return holdings.groupOf(holdings.dialog(dialog.relatedDialog()));
        }
        return dialog.group() != null ? holdings.group(dialog.group()) : holdings.newGroup();
    }

    private void requireOwner(HeldGroup group, int service, int errorNumber) {
        if (!group.admits(service)) {
            Index<String, Service> services = engine.catalogs().current().services();
            throw new BrokerException(
                    errorNumber,
                    "Conversation group %s belongs to service '%s', so a dialog of '%s' cannot join it. Use another group."
                            .formatted(
                                    group.id(),
                                    services.get(requireNonNull(group.service()))
                                            .name(),
                                    services.get(service).name()));
        }
    }
}
