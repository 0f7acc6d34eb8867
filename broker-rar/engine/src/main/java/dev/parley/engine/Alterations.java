package dev.parley.engine;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Binding;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Contract;
import dev.parley.engine.catalog.Defined;
import dev.parley.engine.catalog.Draft;
import dev.parley.engine.catalog.EventNotification;
import dev.parley.engine.catalog.Grant;
import dev.parley.engine.catalog.MessageType;
import dev.parley.engine.catalog.Ownership;
import dev.parley.engine.catalog.Permission;
import dev.parley.engine.catalog.Priority;
import dev.parley.engine.catalog.Queue;
import dev.parley.engine.catalog.Route;
import dev.parley.engine.catalog.SchemaCollection;
import dev.parley.engine.catalog.Securable;
import dev.parley.engine.catalog.Service;
import dev.parley.engine.catalog.Upheaval;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds a change of definitions to a user's permissions. It judges what the change did and not its wording, and leaves
 * to administrators whatever it has no rule for.
 */
public final class Alterations {
    private static final Set<Class<?>> ORDINARY = Set.of(
            SchemaCollection.class,
            MessageType.class,
            Contract.class,
            Queue.class,
            Service.class,
            Route.class,
            Binding.class);

    private final Catalog before;
    private final Catalog after;
    private final Guard guard;

    private Alterations(Caller caller, Catalog before, Catalog after) {
        this.before = before;
        this.after = after;
        guard = new Guard(caller, unused -> before);
    }

    /** The same change, which throws if the user may not make it. The draft must then be thrown away. */
    public static Consumer<Draft> limited(Caller caller, Consumer<Draft> change) {
        if (caller.isOwner()) {
            return change;
        }
        return draft -> {
            Catalog before = catalogOf(draft);
            change.accept(draft);
            List.copyOf(draft.queues().all()).stream()
                    .filter(queue -> "SELF".equals(queue.activation().executeAs()) && isNewUser(before, queue))
                    .forEach(queue -> draft.alterQueue(executingAs(caller, queue)));
            new Alterations(caller, before, catalogOf(draft)).check();
        };
    }

    private void check() {
        guard.connects();
        if (!before.switches().equals(after.switches())) {
            guard.requireOnDatabase(Permission.ALTER, "switch the broker");
        }
        only(after, before).forEach(object -> changed(versionIn(before, object).orElse(null), object));
        only(before, after).filter(object -> versionIn(after, object).isEmpty()).forEach(this::dropped);
    }

    private void changed(@Nullable Defined old, Defined object) {
        if (!ORDINARY.contains(object.getClass())) {
            accessory(object);
            return;
        }
        if (old == null) {
            guard.requireOnDatabase(Permission.ALTER, "create " + Securable.sql(object));
        } else {
            guard.require(Permission.ALTER, old);
        }
        List<Defined> known = old == null ? List.of() : namedBy(old).toList();
        namedBy(object)
                .filter(named -> !named.isBuiltIn() && !known.contains(named))
                .forEach(named -> guard.require(Permission.REFERENCES, named));
        if (object instanceof Queue queue && isNewUser(before, queue)) {
            guard.impersonates(requireNonNullElse(Callers.executing(after, queue), Caller.OWNER));
        } else if (object instanceof Binding binding) {
            guard.impersonates(new Caller(binding.user(), before.access().nameOf(binding.user())));
        }
    }

    private void dropped(Defined object) {
        if (ORDINARY.contains(object.getClass())) {
            guard.require(Permission.ALTER, object);
        } else if (!wentWithItsObject(object)) {
            accessory(object);
        }
    }

    /** Something that has no permissions of its own has come, changed or gone. */
    private void accessory(Defined object) {
        if (object instanceof Grant grant && !grant.on().equals(Securable.DATABASE)) {
            guard.require(Permission.CONTROL, find(after, grant.on()).orElseThrow());
        } else if (object instanceof EventNotification notification) {
            guard.require(Permission.ALTER, after.queues().get(notification.queue()));
        } else if (object instanceof Priority) {
            guard.requireOnDatabase(Permission.ALTER, "change priorities");
        } else if (object instanceof Upheaval upheaval) {
            if (upheaval.kind() != Upheaval.Kind.DROP && upheaval.kind() != Upheaval.Kind.CONTRACT_WITHDRAWN) {
                guard.requireOnDatabase(Permission.ALTER, "end all dialogs");
            }
        } else {
            guard.administers("change users, owners, keys, endpoints or the permissions on the database");
        }
    }

    private boolean wentWithItsObject(Defined object) {
        Securable subject = Securable.DATABASE;
        if (object instanceof Grant grant) {
            subject = grant.on();
        } else if (object instanceof Ownership ownership) {
            subject = ownership.of();
        }
        return !subject.equals(Securable.DATABASE) && find(after, subject).isEmpty();
    }

    private Stream<Defined> namedBy(Defined object) {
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
                clause.enabled(),
                clause.maxReaders(),
                clause.procedure(),
                "'" + user.name().replace("'", "''") + "'"));
    }

    private static Stream<Defined> only(Catalog in, Catalog notIn) {
        Set<Defined> others = new HashSet<>(notIn.definitions().objects());
        return in.definitions().objects().stream().filter(object -> !others.contains(object));
    }

    private static Optional<Defined> versionIn(Catalog catalog, Defined object) {
        return catalog.definitions().objects().stream()
                .filter(other -> other.id() == object.id() && object.getClass().isInstance(other))
                .findFirst();
    }

    private static Optional<Defined> find(Catalog catalog, Securable securable) {
        return catalog.definitions().objects().stream()
                .filter(object -> Securable.of(object).equals(securable))
                .findFirst();
    }

    private static Catalog catalogOf(Draft draft) {
        return new Catalog(0, draft.finish(Map.of()));
    }
}
