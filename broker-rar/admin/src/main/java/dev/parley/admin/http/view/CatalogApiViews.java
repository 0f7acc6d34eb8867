package dev.parley.admin.http.view;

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
final class CatalogApiViews {

    private static final ApiTable<QueueInfo> QUEUES = ApiTable.of("name", QueueInfo::name)
            .and("enabled", QueueInfo::isEnabled)
            .and("retention", QueueInfo::isRetentionEnabled)
            .and("poisonHandling", QueueInfo::isPoisonHandlingEnabled)
            .and("activation", QueueInfo::isActivationEnabled)
            .and("maxReaders", QueueInfo::maxReaders)
            .and("maxMessages", QueueInfo::maxMessages)
            .and("maxBytes", QueueInfo::maxBytes)
            .and("poisonAction", QueueInfo::poisonAction)
            .and("maxAttempts", QueueInfo::maxAttempts)
            .and("backoffMillis", QueueInfo::backoff)
            .and("maxBackoffMillis", QueueInfo::maxBackoff);

    private static final ApiTable<ServiceInfo> SERVICES = ApiTable.of("name", ServiceInfo::name)
            .and("queue", ServiceInfo::queue)
            .and("contracts", ServiceInfo::contracts);

    private static final ApiTable<ContractInfo> CONTRACTS = ApiTable.of("name", ContractInfo::name)
            .and("sentByInitiator", ContractInfo::sentByInitiator)
            .and("sentByTarget", ContractInfo::sentByTarget);

    private static final ApiTable<MessageTypeInfo> MESSAGE_TYPES = ApiTable.of("name", MessageTypeInfo::name)
            .and("validation", MessageTypeInfo::validation)
            .and("schemaCollection", MessageTypeInfo::schemaCollection);

    private static final ApiTable<PriorityInfo> PRIORITIES = ApiTable.of("name", PriorityInfo::name)
            .and("contract", PriorityInfo::contract)
            .and("localService", PriorityInfo::localService)
            .and("remoteService", PriorityInfo::remoteService)
            .and("level", PriorityInfo::level);

    private static final ApiTable<NotificationInfo> NOTIFICATIONS = ApiTable.of("name", NotificationInfo::name)
            .and("queue", NotificationInfo::queue)
            .and("events", NotificationInfo::events)
            .and("service", NotificationInfo::service);

    private static final ApiTable<RouteInfo> ROUTES = ApiTable.of("name", RouteInfo::name)
            .and("service", RouteInfo::service)
            .and("brokerInstance", RouteInfo::brokerInstance)
            .and("address", RouteInfo::address)
            .and("expiresAt", RouteInfo::expiresAt);

    private static final ApiTable<CertificateInfo> CERTIFICATES = ApiTable.of("name", CertificateInfo::name)
            .and("owner", CertificateInfo::owner)
            .and("expiresAt", CertificateInfo::expiresAt)
            .and("active", CertificateInfo::isActive)
            .and("hasPrivateKey", CertificateInfo::hasPrivateKey);

    private CatalogApiViews() {}

    static Map<String, ApiView<?>> of(BrokerViews views) {
        return Map.ofEntries(
                entry("queues", ApiView.whole(QUEUES, () -> views.catalog().queues())),
                entry("services", ApiView.whole(SERVICES, () -> views.catalog().services())),
                entry(
                        "contracts",
                        ApiView.whole(CONTRACTS, () -> views.catalog().contracts())),
                entry(
                        "message-types",
                        ApiView.whole(MESSAGE_TYPES, () -> views.catalog().messageTypes())),
                entry(
                        "priorities",
                        ApiView.whole(PRIORITIES, () -> views.catalog().priorities())),
                entry(
                        "event-notifications",
                        ApiView.whole(NOTIFICATIONS, () -> views.catalog().eventNotifications())),
                entry("routes", ApiView.whole(ROUTES, () -> views.catalog().routes())),
                entry(
                        "certificates",
                        ApiView.whole(CERTIFICATES, () -> views.catalog().certificates())));
    }
}
