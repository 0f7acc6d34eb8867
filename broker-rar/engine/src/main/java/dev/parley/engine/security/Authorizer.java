package dev.parley.engine.security;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.BuiltIn;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.catalog.object.Topic;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.dialog.HeldGroup;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.remote.endpoint.RemoteDialog;
import dev.parley.engine.request.Ending;
import dev.parley.engine.request.ReceiveSource;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Refuses what one user may not do. For dbo, every check returns before it looks at the catalog.
 *
 * <p>A mailbox belongs to its creator, and to those who control the whole broker.
 */
public final class Authorizer {
    private final Caller caller;
    private final Function<Predicate<Catalog>, Catalog> catalogs;

    /**
     * {@code catalogs} gives the cached catalog if that satisfies the predicate. Otherwise it reads the store, as
     * another node may have just granted the permission.
     */
    public Authorizer(Caller caller, Function<Predicate<Catalog>, Catalog> catalogs) {
        this.caller = caller;
        this.catalogs = catalogs;
    }

    /** For checks outside a transaction's statements. */
    public static Authorizer of(Catalogs current, Caller caller) {
        return new Authorizer(caller, sufficient -> {
            Catalog known = current.current();
            return sufficient.test(known) ? known : current.latest();
        });
    }

    public Caller caller() {
        return caller;
    }

    public void connects() {
        if (!holds(catalog -> catalog.access().mayConnect(caller.id()))) {
            throw new BrokerException(
                    BrokerException.PERMISSION_DENIED,
                    "User '%s' lacks CONNECT, or has been disabled or dropped. Enable or create it, or run GRANT CONNECT TO %s."
                            .formatted(caller.name(), QualifiedName.quote(caller.name())));
        }
    }

    /** Requires CONTROL on the database. {@code act} completes "may not" in the error. */
    public void administers(String act) {
        requireOnDatabase(Permission.CONTROL, act);
    }

    public boolean isAdministrator() {
        return holds(catalog -> catalog.access().allows(caller.id(), Permission.CONTROL, Securable.DATABASE));
    }

    public void receives(ReceiveSource source) {
        Integer service = source.service();
        if (service != null) {
            actsFor(service, this::connects);
        } else if (!caller.isOwner()) {
            receives(source.queueIn(current()));
        }
    }

    /** Requires the permission to browse the source. */
    public void reads(ReceiveSource source) {
        Queue queue = source.queueIn(current());
        if (queue.id() == BuiltIn.MAILBOX_QUEUE.id()) {
            receives(source);
        } else {
            reads(queue);
        }
    }

    /** Requires RECEIVE or SELECT, either of which allows a look at a queue's messages. */
    public void reads(Queue queue) {
        if (allows(current(), Permission.RECEIVE, queue)) {
            connects();
        } else {
            require(Permission.SELECT, queue);
        }
    }

    /** Whether views show the dialogs and the messages of a service. */
    public boolean maySee(Service service) {
        Catalog catalog = current();
        Queue queue = catalog.queueOf(service.id());
        return allows(catalog, Permission.RECEIVE, queue) || allows(catalog, Permission.SELECT, queue);
    }

    /** Requires the permission to send a plain message to the service, or to set a timer for it. */
    public void sendsTo(int service) {
        if (service >= Mailbox.FIRST_ID) {
            connects();
        } else if (!caller.isOwner()) {
            require(Permission.SEND, current().services().get(service));
        }
    }

    public void publishes(String topic) {
        requireOnTopic(Permission.PUBLISH, topic);
    }

    public void subscribes(String topic) {
        requireOnTopic(Permission.SUBSCRIBE, topic);
    }

    /** Whether the mailbox has no owner or is the caller's. An administrator may own any. */
    public boolean mayOwn(Mailbox mailbox) {
        Integer creator = ownerOf(mailbox);
        return creator == null || current().access().same(caller.id(), creator) || isAdministrator();
    }

    /**
     * Requires the right to read, replace or remove a mailbox. Anybody who may subscribe to the topic has it for a
     * subscription with no owner.
     */
    public void owns(Mailbox mailbox) {
        connects();
        Integer creator = ownerOf(mailbox);
        String topic = mailbox.topic();
        if (creator != null && !mayOwn(mailbox)) {
            throw new BrokerException(
                    BrokerException.PERMISSION_DENIED,
                    "User '%s' may not use '%s', which belongs to %s. Connect as its creator or with CONTROL on the database, or use another name."
                            .formatted(
                                    caller.name(),
                                    mailbox.name(),
                                    QualifiedName.quote(current().access().nameOf(creator))));
        }
        if (creator == null && topic != null) {
            subscribes(topic);
        }
    }

    /**
     * Whether the caller becomes the owner of a mailbox by using it. An administrator does not, as that would only lock
     * others out.
     */
    public boolean claims(Mailbox mailbox) {
        return ownerOf(mailbox) == null && !isAdministrator();
    }

    public void impersonates(Caller other) {
        if (!caller.equals(other)) {
            require(Permission.IMPERSONATE, Callers.principal(current(), other.id()));
        }
    }

    public void receives(QualifiedName name) {
        if (!caller.isOwner()) {
            receives(catalogs.apply(catalog -> catalog.queues().find(name).isPresent())
                    .queue(name));
        }
    }

    public void begins(Service from, Contract contract) {
        actsFor(from.id());
        require(Permission.REFERENCES, contract);
    }

    public HeldDialog uses(HeldDialog dialog) {
        actsFor(dialog.terms().service());
        return dialog;
    }

    public RemoteDialog uses(RemoteDialog far) {
        int service = far.ownSide().terms().service();
        if (current().exists(service)) {
            actsFor(service);
        } else {
            administers("look at a dialog of a service that does not exist");
        }
        return far;
    }

    public void uses(HeldGroup group) {
        Integer service = group.service();
        if (service == null) {
            connects();
        } else {
            actsFor(service);
        }
    }

    public void ends(HeldDialog dialog, Ending how) {
        // A cleanup of an ended side destroys messages that the far side has still to get.
        if (how instanceof Ending.WithCleanup && dialog.isEnded()) {
            cleansUp(dialog.terms().handle());
        }
    }

    public void cleansUp(UUID ended) {
        administers("clean up dialog " + ended + ", which has been ended");
    }

    void require(Permission permission, CatalogObject object) {
        requireOn(permission, catalog -> object);
    }

    void requireOnDatabase(Permission permission, String act) {
        connects();
        if (!holds(catalog -> catalog.access().allows(caller.id(), permission, Securable.DATABASE))) {
            throw denied(
                    "lacks %s on the database, and so may not %s".formatted(permission.sql(), act), permission.sql());
        }
    }

    /**
     * The owner's id, or null. A durable subscription has no owner once its creator is dropped. Other mailboxes stay
     * private until they end.
     */
    private @Nullable Integer ownerOf(Mailbox mailbox) {
        Integer creator = mailbox.creator();
        return creator != null && mailbox.durable() && !current().access().exists(creator) ? null : creator;
    }

    private void requireOn(Permission permission, Function<Catalog, CatalogObject> object) {
        if (caller.isOwner()) {
            return;
        }
        connects();
        if (!holds(catalog -> allows(catalog, permission, object.apply(catalog)))) {
            String name = Securable.sql(object.apply(current()));
            throw denied("lacks %s on %s".formatted(permission.sql(), name), permission.sql() + " ON " + name);
        }
    }

    /** Anyone may reply to a temporary topic, and only the connection that made it can subscribe. */
    private void requireOnTopic(Permission permission, String topic) {
        if (topic.startsWith(Topic.TEMPORARY_PREFIX)) {
            connects();
        } else {
            requireOn(permission, catalog -> catalog.topic(topic));
        }
    }

    private void actsFor(int service) {
        actsFor(service, () -> administers("use a message of a subscription or temporary destination that has gone"));
    }

    /**
     * Requires the right to receive for a service or a mailbox. A removed mailbox has no owner to check, so
     * {@code ifMailboxHasGone} decides.
     */
    private void actsFor(int service, Runnable ifMailboxHasGone) {
        if (caller.isOwner()) {
            return;
        }
        if (service < Mailbox.FIRST_ID) {
            receives(current().queueOf(service));
            return;
        }
        Catalog catalog = catalogs.apply(known -> known.exists(service));
        if (!catalog.exists(service)) {
            ifMailboxHasGone.run();
            return;
        }
        Mailbox mailbox = catalog.mailboxes().get(service);
        owns(mailbox);
        if (mailbox.topic() != null) {
            subscribes(mailbox.topic());
        }
    }

    private void receives(Queue queue) {
        if (queue.id() == BuiltIn.MAILBOX_QUEUE.id()) {
            connects();
        } else {
            require(Permission.RECEIVE, queue);
        }
    }

    private boolean allows(Catalog catalog, Permission permission, CatalogObject object) {
        return catalog.access().allows(caller.id(), permission, object);
    }

    private boolean holds(Predicate<Catalog> condition) {
        return caller.isOwner() || condition.test(current()) || condition.test(catalogs.apply(condition));
    }

    private Catalog current() {
        return catalogs.apply(any -> true);
    }

    private BrokerException denied(String lack, String grant) {
        return new BrokerException(
                BrokerException.PERMISSION_DENIED,
                "User '%s' %s. Run GRANT %s TO %s, and revoke any DENY of it."
                        .formatted(caller.name(), lack, grant, QualifiedName.quote(caller.name())));
    }
}
