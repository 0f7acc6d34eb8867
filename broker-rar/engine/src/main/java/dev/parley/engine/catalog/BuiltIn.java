package dev.parley.engine.catalog;

import static dev.parley.engine.catalog.MessageType.SYSTEM;
import static dev.parley.engine.catalog.SentBy.ANY;
import static dev.parley.engine.catalog.SentBy.INITIATOR;
import static dev.parley.engine.catalog.SentBy.TARGET;

import dev.parley.Validation;
import java.util.List;
import java.util.Map;

/** The message types and contracts that every broker has, under SQL Server's names and ids. */
final class BuiltIn {

    private static final String NOTIFICATIONS = "http://schemas.microsoft.com/SQL/Notifications/";
    private static final String NOTICE = SYSTEM + "BrokerConfigurationNotice";
    private static final String DIAGNOSTIC = SYSTEM + "ServiceDiagnostic";

    static final List<MessageType> MESSAGE_TYPES = List.of(
            MessageType.ERROR,
            MessageType.END_DIALOG,
            xml(3, NOTIFICATIONS + "QueryNotification"),
            xml(4, NOTIFICATIONS + "EventNotification"),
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

    static final List<Contract> CONTRACTS = List.of(
            new Contract(1, NOTIFICATIONS + "PostQueryNotification", Map.of(3, INITIATOR)),
            new Contract(2, NOTIFICATIONS + "PostEventNotification", Map.of(4, INITIATOR)),
            new Contract(3, NOTICE, Map.of(6, INITIATOR, 7, INITIATOR, 8, INITIATOR, 9, INITIATOR)),
            new Contract(4, SYSTEM + "ServiceEcho", Map.of(10, ANY)),
            new Contract(5, DIAGNOSTIC, Map.of(11, INITIATOR, 12, TARGET, 13, TARGET)),
            new Contract(6, Contract.DEFAULT_NAME, Map.of(MessageType.DEFAULT.id(), ANY)));

    private BuiltIn() {}

    private static MessageType xml(int id, String name) {
        return new MessageType(id, name, Validation.WELL_FORMED_XML, null);
    }
}
