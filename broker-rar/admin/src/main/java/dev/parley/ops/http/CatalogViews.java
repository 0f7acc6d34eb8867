package dev.parley.ops.http;

import static java.util.Map.entry;

import dev.parley.admin.BrokerViews;
import dev.parley.admin.CatalogInfo.CertificateInfo;
import dev.parley.admin.CatalogInfo.ContractInfo;
import dev.parley.admin.CatalogInfo.MessageTypeInfo;
import dev.parley.admin.CatalogInfo.NotificationInfo;
import dev.parley.admin.CatalogInfo.PriorityInfo;
import dev.parley.admin.CatalogInfo.QueueInfo;
import dev.parley.admin.CatalogInfo.RouteInfo;
import dev.parley.admin.CatalogInfo.ServiceInfo;
import java.util.Map;

/** The views of the definitions. */
final class CatalogViews {

    private static final Table<QueueInfo> QUEUES = Table.of("name", QueueInfo::name)
            .and("enabled", QueueInfo::isEnabled)
            .and("retention", QueueInfo::isRetentionEnabled)
            .and("poisonHandling", QueueInfo::isPoisonHandlingEnabled)
            .and("activation", QueueInfo::isActivationEnabled)
            .and("maxReaders", QueueInfo::maxReaders)
            .and("maxMessages", QueueInfo::maxMessages);

    private static final Table<ServiceInfo> SERVICES = Table.of("name", ServiceInfo::name)
            .and("queue", ServiceInfo::queue)
            .and("contracts", ServiceInfo::contracts);

    private static final Table<ContractInfo> CONTRACTS = Table.of("name", ContractInfo::name)
            .and("sentByInitiator", ContractInfo::sentByInitiator)
            .and("sentByTarget", ContractInfo::sentByTarget);

    private static final Table<MessageTypeInfo> MESSAGE_TYPES = Table.of("name", MessageTypeInfo::name)
            .and("validation", MessageTypeInfo::validation)
            .and("schemaCollection", MessageTypeInfo::schemaCollection);

    private static final Table<PriorityInfo> PRIORITIES = Table.of("name", PriorityInfo::name)
            .and("contract", PriorityInfo::contract)
            .and("localService", PriorityInfo::localService)
            .and("remoteService", PriorityInfo::remoteService)
            .and("level", PriorityInfo::level);

    private static final Table<NotificationInfo> NOTIFICATIONS = Table.of("name", NotificationInfo::name)
            .and("queue", NotificationInfo::queue)
            .and("events", NotificationInfo::events)
            .and("service", NotificationInfo::service);

    private static final Table<RouteInfo> ROUTES = Table.of("name", RouteInfo::name)
            .and("service", RouteInfo::service)
            .and("brokerInstance", RouteInfo::brokerInstance)
            .and("address", RouteInfo::address)
            .and("expiresAt", RouteInfo::expiresAt);

    private static final Table<CertificateInfo> CERTIFICATES = Table.of("name", CertificateInfo::name)
            .and("owner", CertificateInfo::owner)
            .and("expiresAt", CertificateInfo::expiresAt)
            .and("active", CertificateInfo::isActive)
            .and("hasPrivateKey", CertificateInfo::hasPrivateKey);

    private CatalogViews() {}

    static Map<String, View<?>> of(BrokerViews views) {
        return Map.ofEntries(
                entry("queues", View.whole(QUEUES, () -> views.catalog().queues())),
                entry("services", View.whole(SERVICES, () -> views.catalog().services())),
                entry("contracts", View.whole(CONTRACTS, () -> views.catalog().contracts())),
                entry(
                        "message-types",
                        View.whole(MESSAGE_TYPES, () -> views.catalog().messageTypes())),
                entry("priorities", View.whole(PRIORITIES, () -> views.catalog().priorities())),
                entry(
                        "event-notifications",
                        View.whole(NOTIFICATIONS, () -> views.catalog().eventNotifications())),
                entry("routes", View.whole(ROUTES, () -> views.catalog().routes())),
                entry(
                        "certificates",
                        View.whole(CERTIFICATES, () -> views.catalog().certificates())));
    }
}
