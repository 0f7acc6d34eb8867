package dev.parley.engine.view;

import dev.parley.Validation;
import dev.parley.admin.CatalogInfo;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.Index;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A catalog, as the views show it. */
record CatalogRows(Catalog catalog, UUID brokerInstance) implements CatalogInfo {

    private record TypeRow(String name, Validation validation, Optional<String> schemaCollection)
            implements MessageTypeInfo {}

    private record ContractRow(String name, Set<String> sentByInitiator, Set<String> sentByTarget)
            implements ContractInfo {}

    private record QueueRow(
            String name,
            boolean isEnabled,
            boolean isRetentionEnabled,
            boolean isPoisonHandlingEnabled,
            String poisonAction,
            int maxAttempts,
            Optional<Duration> backoff,
            Optional<Duration> maxBackoff,
            boolean isActivationEnabled,
            OptionalInt maxReaders,
            OptionalInt maxMessages,
            OptionalLong maxBytes,
            Optional<String> procedure)
            implements QueueInfo {}

    private record ServiceRow(String name, String queue, Set<String> contracts) implements ServiceInfo {}

    private record PriorityRow(
            String name,
            Optional<String> contract,
            Optional<String> localService,
            Optional<String> remoteService,
            int level)
            implements PriorityInfo {}

    private record NotificationRow(String name, String queue, Set<String> events, String service)
            implements NotificationInfo {}

    private record RouteRow(
            String name,
            Optional<String> service,
            Optional<String> brokerInstance,
            Optional<Instant> expiresAt,
            String address)
            implements RouteInfo {}

    private record CertificateRow(String name, String owner, Instant expiresAt, boolean isActive, boolean hasPrivateKey)
            implements CertificateInfo {}

    @Override
    public boolean isBrokerEnabled() {
        return catalog.options().enabled();
    }

    @Override
    public List<MessageTypeInfo> messageTypes() {
        return rows(
                catalog.messageTypes(),
                type -> new TypeRow(
                        type.name(),
                        type.validation(),
                        Optional.ofNullable(type.schemaCollection())
                                .map(id -> catalog.schemaCollections()
                                        .get(id)
                                        .name()
                                        .toString())));
    }

    @Override
    public List<ContractInfo> contracts() {
        return rows(
                catalog.contracts(),
                contract -> new ContractRow(
                        contract.name(), catalog.sendable(contract, true), catalog.sendable(contract, false)));
    }

    @Override
    public List<QueueInfo> queues() {
        return rows(catalog.queues(), queue -> {
            Queue.Activation activation = queue.activation();
            PoisonHandling poison = queue.poisonHandling();
            Integer readers = activation.maxReaders();
            Integer messages = queue.quota().maxMessages();
            Long bytes = queue.quota().maxBytes();
            return new QueueRow(
                    queue.name().toString(),
                    queue.enabled(),
                    queue.retention(),
                    poison.enabled(),
                    poison.action().name(),
                    poison.maxAttempts(),
                    Optional.ofNullable(poison.backoff()).map(Duration::ofMillis),
                    Optional.ofNullable(poison.maxBackoff()).map(Duration::ofMillis),
                    activation.enabled(),
                    readers == null ? OptionalInt.empty() : OptionalInt.of(readers),
                    messages == null ? OptionalInt.empty() : OptionalInt.of(messages),
                    bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes),
                    Optional.ofNullable(activation.procedure()));
        });
    }

    @Override
    public List<ServiceInfo> services() {
        return rows(
                catalog.services(),
                service -> new ServiceRow(
                        service.name(),
                        queueName(service.queue()),
                        service.contracts().stream().map(this::contractName).collect(Collectors.toUnmodifiableSet())));
    }

    @Override
    public List<PriorityInfo> priorities() {
        return rows(
                catalog.priorities(),
                priority -> new PriorityRow(
                        priority.name().text(),
                        Optional.ofNullable(priority.criteria().contract()).map(this::contractName),
                        Optional.ofNullable(priority.criteria().localService())
                                .map(id -> catalog.services().get(id).name()),
                        Optional.ofNullable(priority.criteria().remoteService()),
                        priority.level()));
    }

    @Override
    public List<NotificationInfo> eventNotifications() {
        return rows(
                catalog.notifications(),
                notification -> new NotificationRow(
                        notification.name().text(),
                        queueName(notification.queue()),
                        notification.events().stream().map(Enum::name).collect(Collectors.toUnmodifiableSet()),
                        notification.service()));
    }

    @Override
    public List<RouteInfo> routes() {
        return rows(
                catalog.routes(),
                route -> new RouteRow(
                        route.name().text(),
                        Optional.ofNullable(route.service()),
                        Optional.ofNullable(route.instance()),
                        Optional.of(route.expiresAt())
                                .filter(at -> at != Route.NEVER)
                                .map(Instant::ofEpochMilli),
                        route.address()));
    }

    @Override
    public List<CertificateInfo> certificates() {
        return rows(
                catalog.certificates(),
                certificate -> new CertificateRow(
                        certificate.name().text(),
                        catalog.access().nameOf(certificate.owner()),
                        certificate.x509().getNotAfter().toInstant(),
                        certificate.active(),
                        certificate.hasPrivateKey()));
    }

    private String queueName(int id) {
        return catalog.queues().get(id).name().toString();
    }

    private String contractName(int id) {
        return catalog.contracts().get(id).name();
    }

    private static <T extends CatalogObject, R> List<R> rows(Index<?, T> objects, Function<T, R> row) {
        return objects.all().stream().map(row).toList();
    }
}
