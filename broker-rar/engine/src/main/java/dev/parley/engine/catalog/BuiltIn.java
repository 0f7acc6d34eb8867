package dev.parley.engine.catalog;

import static dev.parley.engine.catalog.object.MessageType.SYSTEM;
import static dev.parley.engine.catalog.object.SentBy.ANY;
import static dev.parley.engine.catalog.object.SentBy.INITIATOR;
import static dev.parley.engine.catalog.object.SentBy.TARGET;

import dev.parley.Validation;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.catalog.object.MessageType;
import dev.parley.engine.catalog.object.PoisonHandling;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.catalog.object.Service;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.PlainMessage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The objects that every broker has, under SQL Server's names. */
public final class BuiltIn {

    private static final String NOTIFICATIONS = "http://schemas.microsoft.com/SQL/Notifications/";
    private static final String NOTICE = SYSTEM + "BrokerConfigurationNotice";
    private static final String DIAGNOSTIC = SYSTEM + "ServiceDiagnostic";

    public static final int DEFAULT_CONTRACT = PlainMessage.CONTRACT;

    /** The queue whose options apply to all mailboxes. No statement can name it. */
    public static final Queue MAILBOX_QUEUE = Queue.withDefaults(
                    Mailbox.QUEUE_ID, new QualifiedName(Mailbox.QUEUE_SCHEMA, Mailbox.QUEUE_NAME))
            .with(PoisonHandling.DEAD_LETTERING);

    public static final String EVENT_NOTIFICATION = NOTIFICATIONS + "EventNotification";
    public static final String EVENT_CONTRACT = NOTIFICATIONS + "PostEventNotification";
    public static final String EVENT_SERVICE = NOTIFICATIONS + "EventNotificationService";
    static final int EVENT_SERVICE_ID = 2;

    private static final List<MessageType> MESSAGE_TYPES = List.of(
            MessageType.ERROR,
            MessageType.END_DIALOG,
            xml(3, NOTIFICATIONS + "QueryNotification"),
            xml(4, EVENT_NOTIFICATION),
            MessageType.TIMER,
            xml(6, NOTICE + "/MissingRoute"),
            xml(7, NOTICE + "/FailedRoute"),
            xml(8, NOTICE + "/MissingRemoteServiceBinding"),
            xml(9, NOTICE + "/FailedRemoteServiceBinding"),
            new MessageType(10, SYSTEM + "ServiceEcho/Echo", Validation.NONE, null),
            xml(11, DIAGNOSTIC + "/Query"),
            xml(12, DIAGNOSTIC + "/Status"),
            new MessageType(13, DIAGNOSTIC + "/Description", Validation.NONE, null),
            MessageType.DEFAULT);

    private static final List<Contract> CONTRACTS = List.of(
            new Contract(1, NOTIFICATIONS + "PostQueryNotification", Map.of(3, INITIATOR)),
            new Contract(2, EVENT_CONTRACT, Map.of(4, INITIATOR)),
            new Contract(3, NOTICE, Map.of(6, INITIATOR, 7, INITIATOR, 8, INITIATOR, 9, INITIATOR)),
            new Contract(4, SYSTEM + "ServiceEcho", Map.of(10, ANY)),
            new Contract(5, DIAGNOSTIC, Map.of(11, INITIATOR, 12, TARGET, 13, TARGET)),
            new Contract(DEFAULT_CONTRACT, Contract.DEFAULT_NAME, Map.of(MessageType.DEFAULT.id(), ANY)));

    private static final List<CatalogObject> SERVICES = List.of(
            queue(1, "QueryNotificationErrorsQueue"),
            queue(2, "EventNotificationErrorsQueue"),
            queue(3, "ServiceBrokerQueue"),
            new Service(1, NOTIFICATIONS + "QueryNotificationService", 1, Set.of(1)),
            new Service(EVENT_SERVICE_ID, EVENT_SERVICE, 2, Set.of(2)),
            new Service(3, SYSTEM + "ServiceBroker", 3, Set.of(4, 5)));

    private static final List<CatalogObject> SECURITY =
            List.of(Principal.PUBLIC, Principal.DBO, Route.AUTO_CREATED_LOCAL);

    public static final List<CatalogObject> OBJECTS = Stream.of(MESSAGE_TYPES, CONTRACTS, SERVICES, SECURITY)
            .<CatalogObject>flatMap(List::stream)
            .toList();

    private BuiltIn() {}

    private static Queue queue(int id, String name) {
        return Queue.withDefaults(id, new QualifiedName(QualifiedName.DEFAULT_SCHEMA, name));
    }

    private static MessageType xml(int id, String name) {
        return new MessageType(id, name, Validation.WELL_FORMED_XML, null);
    }
}
