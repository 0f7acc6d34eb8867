package dev.parley.engine.security;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.edit.DraftDifference;
import dev.parley.engine.catalog.name.ExecuteAs;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DisruptiveChange;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.Ownership;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.catalog.object.SchemaCollection;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.Service;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks a change of definitions against a user's permissions. It compares the catalogs before and after, and ignores
 * the statement. A change that it has no rule for needs an administrator.
 */
public final class DdlAuthorizer {
    private static final Set<Class<?>> ORDINARY = Set.of(
            SchemaCollection.class,
            MessageType.class,
            Contract.class,
            Queue.class,
            Service.class,
            Route.class,
            RemoteServiceBinding.class);

    private final Catalog before;
    private final Catalog after;
    private final Authorizer authorizer;

    private DdlAuthorizer(Caller caller, DraftDifference difference) {
        before = difference.before();
        after = difference.after();
        authorizer = new Authorizer(caller, unused -> before);
    }

    /** Wraps a change so that it throws if the user may not make it. The draft must then be discarded or rolled back. */
    public static Consumer<Draft> limited(Caller caller, Consumer<Draft> change) {
        if (caller.isOwner()) {
            return change;
        }
        return draft -> {
            Draft.Mark start = draft.mark();
            int edits = draft.databases().edits();
            change.accept(draft);
            DraftDifference asWritten = draft.differenceFrom(start);
            asWritten.after().queues().all().stream()
                    .filter(queue -> queue.activation().executeAs() == ExecuteAs.Keyword.SELF
                            && isNewUser(asWritten.before(), queue))
                    .forEach(queue -> draft.alterQueue(executingAs(caller, queue)));
            DdlAuthorizer rules = new DdlAuthorizer(caller, draft.differenceFrom(start));
            rules.check();
            if (draft.databases().edits() != edits) {
                rules.authorizer.requireOnDatabase(Permission.ALTER, "change which databases have an object");
            }
        };
    }

    private void check() {
        authorizer.connects();
        if (!before.options().equals(after.options())) {
            authorizer.requireOnDatabase(
                    Permission.ALTER,
                    before.options().transmissionQuota().equals(after.options().transmissionQuota())
                            ? "switch the broker"
                            : "set the quota of the transmission queue");
        }
        only(after, before).forEach(object -> changed(versionIn(before, object).orElse(null), object));
        only(before, after).filter(object -> versionIn(after, object).isEmpty()).forEach(this::dropped);
    }

    private void changed(@Nullable CatalogObject old, CatalogObject object) {
        if (!ORDINARY.contains(object.getClass())) {
            checkDependent(object);
            return;
        }
        if (old == null) {
            authorizer.requireOnDatabase(Permission.ALTER, "create " + Securable.sql(object));
        } else {
            authorizer.require(Permission.ALTER, old);
        }
        List<CatalogObject> known = old == null ? List.of() : namedBy(old).toList();
        namedBy(object)
                .filter(named -> !named.isBuiltIn() && !known.contains(named))
                .forEach(named -> authorizer.require(Permission.REFERENCES, named));
        if (object instanceof Queue queue && isNewUser(before, queue)) {
            authorizer.impersonates(requireNonNullElse(Callers.executing(after, queue), Caller.OWNER));
        } else if (object instanceof RemoteServiceBinding binding) {
            authorizer.impersonates(new Caller(binding.user(), before.access().nameOf(binding.user())));
        }
    }

    private void dropped(CatalogObject object) {
        if (ORDINARY.contains(object.getClass())) {
            authorizer.require(Permission.ALTER, object);
        } else if (!wentWithItsObject(object)) {
            checkDependent(object);
        }
    }

    /** Checks the creation, change or removal of an object that has no permissions of its own. */
    private void checkDependent(CatalogObject object) {
        if (object instanceof Grant grant && !grant.on().equals(Securable.DATABASE)) {
            authorizer.require(Permission.CONTROL, find(after, grant.on()).orElseThrow());
        } else if (object instanceof EventNotification notification) {
            authorizer.require(Permission.ALTER, after.queues().get(notification.queue()));
        } else if (object instanceof Priority) {
            authorizer.requireOnDatabase(Permission.ALTER, "change priorities");
        } else if (object instanceof DisruptiveChange disruptiveChange) {
            if (disruptiveChange.kind() != DisruptiveChange.Kind.DROP
                    && disruptiveChange.kind() != DisruptiveChange.Kind.NARROW_DROP
                    && disruptiveChange.kind() != DisruptiveChange.Kind.CONTRACT_WITHDRAWN) {
                authorizer.requireOnDatabase(Permission.ALTER, "end all dialogs");
            }
        } else {
            authorizer.administers("change users, owners, keys, endpoints or the permissions on the database");
        }
    }

    private boolean wentWithItsObject(CatalogObject object) {
        Securable subject = Securable.DATABASE;
        if (object instanceof Grant grant) {
            subject = grant.on();
        } else if (object instanceof Ownership ownership) {
            subject = ownership.of();
        }
        return !subject.equals(Securable.DATABASE) && find(after, subject).isEmpty();
    }

    private Stream<CatalogObject> namedBy(CatalogObject object) {
        if (object instanceof Service service) {
            return Stream.concat(
                    Stream.of(after.queues().get(service.queue())),
                    service.contracts().stream().map(after.contracts()::get));
        }
        if (object instanceof Contract contract) {
            return contract.messageTypes().keySet().stream().map(after.messageTypes()::get);
        }
        return object instanceof MessageType type
                ? Stream.ofNullable(type.schemaCollection()).map(after.schemaCollections()::get)
                : Stream.empty();
    }

    private static boolean isNewUser(Catalog before, Queue queue) {
        return !Objects.equals(
                queue.activation().executeAs(),
                before.queues().has(queue.id())
                        ? before.queues().get(queue.id()).activation().executeAs()
                        : null);
    }

    private static Queue executingAs(Caller user, Queue queue) {
        Queue.Activation clause = queue.activation();
        return queue.with(new Queue.Activation(
                clause.enabled(), clause.maxReaders(), clause.procedure(), new ExecuteAs.User(user.name())));
    }

    private static Stream<CatalogObject> only(Catalog in, Catalog notIn) {
        Set<CatalogObject> others = new HashSet<>(notIn.definitions().objects());
        return in.definitions().objects().stream().filter(object -> !others.contains(object));
    }

    private static Optional<CatalogObject> versionIn(Catalog catalog, CatalogObject object) {
        return catalog.definitions().objects().stream()
                .filter(other -> other.id() == object.id() && object.getClass().isInstance(other))
                .findFirst();
    }

    private static Optional<CatalogObject> find(Catalog catalog, Securable securable) {
        return catalog.definitions().objects().stream()
                .filter(object -> Securable.of(object).equals(securable))
                .findFirst();
    }
}
