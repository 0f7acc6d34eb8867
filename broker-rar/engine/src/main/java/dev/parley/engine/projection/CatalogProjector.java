package dev.parley.engine.projection;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Definitions;
import dev.parley.engine.catalog.Router;
import dev.parley.engine.catalog.format.CatalogFormat;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.sql.CatalogProjection;
import dev.parley.engine.sql.CatalogProjection.Accepted;
import dev.parley.engine.sql.CatalogProjection.Allowed;
import dev.parley.engine.sql.CatalogProjection.Named;
import dev.parley.engine.sql.CatalogProjection.PermissionRule;
import dev.parley.engine.sql.CatalogProjection.Poster;
import dev.parley.engine.sql.CatalogProjection.QueueFacts;
import dev.parley.engine.sql.CatalogProjection.QuotaLimit;
import dev.parley.engine.sql.CatalogProjection.ServiceFacts;
import dev.parley.engine.sql.CatalogProjection.User;
import dev.parley.engine.store.StoredCatalog;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the {@link CatalogProjection} of a catalog. */
public final class CatalogProjector {

    private static final UUID ANY_ID = new UUID(0, 0);

    private final Catalog catalog;

    private CatalogProjector(Catalog catalog) {
        this.catalog = catalog;
    }

    public static CatalogProjection of(Definitions definitions) {
        return new CatalogProjector(new Catalog(0, definitions)).project();
    }

    public static CatalogProjection of(StoredCatalog stored) {
        return of(CatalogFormat.read(stored));
    }

    private CatalogProjection project() {
        Collection<Service> services = catalog.services().all();
        Collection<Contract> contracts = catalog.contracts().all();
        List<User> users = users();
        List<PermissionRule> rules = PermissionRules.of(catalog);
        return new CatalogProjection(
                catalog.reviews().last(),
                catalog.options().obstacle().orElse(null),
                catalog.queues().all().stream().map(CatalogProjector::factsOf).toList(),
                services.stream().map(this::factsOf).toList(),
                contracts.stream()
                        .map(contract -> new Named(contract.id(), contract.name()))
                        .toList(),
                catalog.messageTypes().all().stream()
                        .map(type -> new Named(type.id(), type.name()))
                        .toList(),
                services.stream()
                        .flatMap(service -> service.contracts().stream().map(id -> new Accepted(service.id(), id)))
                        .toList(),
                contracts.stream().flatMap(CatalogProjector::allowedBy).toList(),
                limits(),
                users,
                rules,
                posters(users, rules));
    }

    private static QueueFacts factsOf(Queue queue) {
        QualifiedName name = queue.name();
        return new QueueFacts(
                queue.id(), name.schema(), name.name(), name.toString(), queue.enabled(), queue.retention());
    }

    private ServiceFacts factsOf(Service service) {
        Router router = new Router(catalog, requireNonNullElse(catalog.options().instance(), ANY_ID), 0);
        return new ServiceFacts(
                service.id(),
                service.name(),
                service.queue(),
                !(router.to(service.name(), null, ANY_ID) instanceof Router.Via),
                catalog.acceptsPlainMessages(service.id()),
                !catalog.queueOf(service.id()).quota().isUnlimited(),
                catalog.queueOf(service.id()).obstacleFor(service.name()).orElse(null));
    }

    private static Stream<Allowed> allowedBy(Contract contract) {
        return contract.messageTypes().entrySet().stream()
                .map(type -> new Allowed(
                        contract.id(),
                        type.getKey(),
                        type.getValue().allows(true),
                        type.getValue().allows(false)));
    }

    private List<QuotaLimit> limits() {
        Stream<QuotaLimit> ofQueues = catalog.queues().all().stream()
                .flatMap(queue -> limitsOf(
                        queue.id(),
                        queue.quota(),
                        options -> Queue.altering(queue.name().toString(), options)));
        Quota transmission = catalog.options().transmissionQuota();
        return Stream.concat(ofQueues, limitsOf(null, transmission, DatabaseOptions::alteringTransmissionQueue))
                .toList();
    }

    private static Stream<QuotaLimit> limitsOf(@Nullable Integer queue, Quota quota, UnaryOperator<String> altering) {
        return quota.limits().stream()
                .map(limit ->
                        new QuotaLimit(queue, limit.option().name(), limit.most(), altering.apply(limit.lifted())));
    }

    private List<User> users() {
        Access access = catalog.access();
        return catalog.definitions().all(Principal.class).stream()
                .map(principal -> principal.name().text())
                .distinct()
                .flatMap(name -> access.user(name).stream()
                        .mapToObj(id -> new User(name, id, access.nameOf(id), access.mayConnect(id))))
                .toList();
    }

    private List<Poster> posters(List<User> users, List<PermissionRule> rules) {
        Map<Integer, List<User>> connecting =
                users.stream().filter(User::connects).collect(groupingBy(User::id));
        Set<Poster> posters = new LinkedHashSet<>();
        for (PermissionRule rule : rules) {
            Integer service = rule.object();
            Integer id = rule.user();
            if (rule.permission().equals(Permission.SEND.name())
                    && service != null
                    && id != null
                    && catalog.access().allows(id, Permission.SEND, new Securable(Securable.Kind.SERVICE, service))) {
                // PostgreSQL folds a role's name to lower case unless it is quoted.
                connecting
                        .getOrDefault(id, List.of())
                        .forEach(user ->
                                posters.add(new Poster(service, user.knownAs().toLowerCase(Locale.ROOT))));
            }
        }
        return List.copyOf(posters);
    }
}
