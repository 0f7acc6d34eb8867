package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.monitor.QueueMonitors;
import dev.parley.engine.security.Caller;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CatalogTest extends TestSession {

    @BeforeEach
    void defineServices() {
        run(SERVICES);
    }

    @Test
    void theViewsHaveSqlServersColumns() {
        assertThat(run("""
                SELECT TOP 0 name, message_type_id, principal_id, validation, validation_desc,
                    xml_collection_id FROM sys.service_message_types;
                SELECT TOP 0 message_type_id, xml_collection_id FROM
                    sys.message_type_xml_schema_collection_usages;
                SELECT TOP 0 name, service_contract_id, principal_id FROM sys.service_contracts;
                SELECT TOP 0 service_contract_id, message_type_id, is_sent_by_initiator,
                    is_sent_by_target FROM sys.service_contract_message_usages;
                SELECT TOP 0 name, service_id, principal_id, service_queue_id FROM sys.services;
                SELECT TOP 0 service_id, service_contract_id FROM sys.service_contract_usages;
                SELECT TOP 0 service_id, service_queue_id FROM sys.service_queue_usages;
                SELECT TOP 0 name, object_id, principal_id, schema_id, parent_object_id, type,
                    type_desc, create_date, modify_date, is_ms_shipped, is_published,
                    is_schema_published, max_readers, activation_procedure, execute_as_principal_id,
                    is_activation_enabled, is_receive_enabled, is_enqueue_enabled, is_retention_enabled,
                    is_poison_message_handling_enabled FROM sys.service_queues;
                SELECT TOP 0 conversation_handle, conversation_id, is_initiator, service_contract_id,
                    conversation_group_id, service_id, lifetime, state, state_desc, far_service,
                    far_broker_instance, principal_id, far_principal_id,
                    outbound_session_key_identifier, inbound_session_key_identifier, security_timestamp,
                    dialog_timer, send_sequence, last_send_tran_id, end_dialog_sequence,
                    receive_sequence, receive_sequence_frag, system_sequence,
                    first_out_of_order_sequence, last_out_of_order_sequence, last_out_of_order_frag,
                    is_system, priority FROM sys.conversation_endpoints;
                SELECT TOP 0 conversation_group_id, service_id, is_system FROM sys.conversation_groups;
                SELECT TOP 0 priority_id, name, service_contract_id, local_service_id,
                    remote_service_name, priority FROM sys.conversation_priorities;
                SELECT TOP 0 conversation_handle, to_service_name, to_broker_instance,
                    from_service_name, service_contract_name, enqueue_time, message_sequence_number,
                    message_type_name, is_conversation_error, is_end_of_dialog, message_body,
                    transmission_status, priority FROM sys.transmission_queue;
                SELECT TOP 0 name, object_id, parent_class, parent_class_desc, parent_id, create_date,
                    modify_date, service_name, broker_instance, principal_id, creator_sid FROM
                    sys.event_notifications;
                SELECT TOP 0 database_id, queue_id, state, last_empty_rowset_time, last_activated_time,
                    tasks_waiting FROM sys.dm_broker_queue_monitors;
                SELECT TOP 0 spid, database_id, queue_id, procedure_name, execute_as FROM
                    sys.dm_broker_activated_tasks;
                SELECT TOP 0 name, route_id, principal_id, remote_service_name, broker_instance,
                    lifetime, address, mirror_address FROM sys.routes;
                SELECT TOP 0 name, remote_service_binding_id, principal_id, remote_service_name,
                    service_contract_id, remote_principal_id, is_anonymous_on FROM
                    sys.remote_service_bindings;
                SELECT 'all known'""")).containsExactly("all known");
    }

    @Test
    void theViewsShowTheDefinitions() {
        assertThat(run("""
                USE Shop
                CREATE MESSAGE TYPE t VALIDATION = EMPTY
                ALTER MESSAGE TYPE t VALIDATION = WELL_FORMED_XML
                CREATE CONTRACT c (t SENT BY INITIATOR)
                ALTER SERVICE Server (ADD CONTRACT c, DROP CONTRACT [DEFAULT])
                CREATE QUEUE sales.Inbox WITH RETENTION = ON, ACTIVATION (PROCEDURE_NAME = Work, MAX_QUEUE_READERS = 3, EXECUTE AS OWNER)
                ALTER QUEUE sales.Inbox REBUILD WITH (MAXDOP = 2) ALTER QUEUE sales.Inbox MOVE TO [default]
                SELECT s.name, q.name, c.name, t.name, t.validation, t.validation_desc, m.is_sent_by_initiator, m.is_sent_by_target
                FROM sys.services s
                JOIN sys.service_queue_usages qu ON qu.service_id = s.service_id
                JOIN sys.service_queues q ON q.object_id = qu.service_queue_id
                JOIN sys.service_contract_usages u ON u.service_id = s.service_id
                JOIN sys.service_contracts c ON c.service_contract_id = u.service_contract_id
                JOIN sys.service_contract_message_usages m ON m.service_contract_id = c.service_contract_id
                JOIN sys.service_message_types t ON t.message_type_id = m.message_type_id
                WHERE s.service_id > 65535
                SELECT SCHEMA_NAME(schema_id), type, max_readers, activation_procedure, execute_as_principal_id, is_activation_enabled, is_retention_enabled
                FROM sys.service_queues WHERE object_id = OBJECT_ID(N'[sales].[inbox]', 'SQ')
                SELECT OBJECT_NAME(queue_id), state FROM sys.dm_broker_queue_monitors WHERE database_id = DB_ID()
                SELECT COUNT(*) FROM sys.dm_broker_activated_tasks
                SELECT is_broker_enabled FROM sys.databases WHERE name = 'shop'
                SELECT COUNT(*) FROM sys.service_message_types
                SELECT COUNT(*), OBJECT_ID('Web', 'U') FROM sys.services WHERE name = 'server'"""))
                .containsExactly(
                        "Server|Orders|c|t|X|XML|1|0",
                        "sales|SQ|3|[dbo].[Work]|-2|1|1",
                        "Inbox|INACTIVE",
                        "0",
                        "1",
                        "15",
                        "0|NULL");
    }

    @Test
    void theViewsOfDialogsAndReadersHaveSqlServersColumns() {
        run(DIALOG.replace("'Server'", "'Nobody' WITH LIFETIME = 60") + "SEND ON CONVERSATION @h");

        assertThat(
                        run(
                                "SELECT is_initiator, lifetime, state, far_service, dialog_timer, send_sequence, is_system FROM sys.conversation_endpoints"))
                .containsExactly("1|2030-01-02 03:05:05.678|CO|Nobody|1900-01-01 00:00:00.000|1|0");
        assertThat(run("SELECT * FROM sys.transmission_queue").get(0))
                .contains("|Nobody|NULL|Client|DEFAULT|2030-01-02 03:04:05.678|0|DEFAULT|0|0|NULL|");
        assertThat(String.join(" ", columns))
                .isEqualTo("conversation_handle to_service_name to_broker_instance from_service_name"
                        + " service_contract_name enqueue_time message_sequence_number message_type_name is_conversation_error"
                        + " is_end_of_dialog message_body transmission_status priority");
        Queue web = engine.catalogs().current().queue(QualifiedName.parse("Web"));
        try (QueueMonitors.Registration reader = engine.monitors().running(web, "shop.Replies", Caller.OWNER.name())) {
            assertThat(run("SELECT * FROM sys.dm_broker_activated_tasks")).containsExactly("1|5|65536|shop.Replies|1");
        }
    }

    @Test
    void whatIsDroppedLeavesItsView() {
        String count =
                "SELECT (SELECT COUNT(*) FROM sys.event_notifications), (SELECT COUNT(*) FROM sys.conversation_priorities),"
                        + " (SELECT COUNT(*) FROM sys.message_type_xml_schema_collection_usages u JOIN sys.xml_schema_collections c"
                        + " ON c.xml_collection_id = u.xml_collection_id), OBJECT_NAME(OBJECT_ID('Web'))\n";

        assertThat(run("""
                CREATE XML SCHEMA COLLECTION x AS '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="a"/></schema>'
                ALTER XML SCHEMA COLLECTION x ADD '<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="b"/></schema>'
                CREATE MESSAGE TYPE t VALIDATION = VALID_XML WITH SCHEMA COLLECTION x
                CREATE CONTRACT c (t SENT BY ANY)
                CREATE BROKER PRIORITY p FOR CONVERSATION
                CREATE EVENT NOTIFICATION a ON QUEUE Orders FOR QUEUE_ACTIVATION TO SERVICE 'Ops', 'current database'
                CREATE EVENT NOTIFICATION b ON QUEUE Orders WITH FAN_IN FOR BROKER_QUEUE_DISABLED TO SERVICE 'Ops', 'Current Database'
                """ + count + """
                DROP EVENT NOTIFICATION a, b ON QUEUE Orders DROP BROKER PRIORITY P DROP CONTRACT c DROP MESSAGE TYPE t
                DROP XML SCHEMA COLLECTION x DROP SERVICE Client DROP QUEUE Web DROP QUEUE IF EXISTS Web
                """ + count)).containsExactly("2|1|1|Web", "0|0|0|NULL");
    }

    @Test
    void aPriorityKeepsWhatAnAlterDoesNotMention() {
        run("""
                CREATE BROKER PRIORITY p FOR CONVERSATION SET (PRIORITY_LEVEL = 2, LOCAL_SERVICE_NAME = Server, CONTRACT_NAME = ANY)
                ALTER BROKER PRIORITY P FOR CONVERSATION SET (PRIORITY_LEVEL = 9, REMOTE_SERVICE_NAME = N'Client')""");
        send("a");

        assertThat(
                        run(
                                "SELECT name, service_contract_id, local_service_id, remote_service_name FROM sys.conversation_priorities RECEIVE priority FROM Orders"))
                .containsExactly("p|NULL|65539|Client", "9");
    }

    @Test
    void whatAStatementUnblocksOrMovesIsThereForTheNext() {
        assertThat(run("ALTER DATABASE CURRENT SET DISABLE_BROKER WITH NO_WAIT " + DIALOG + """
                SEND ON CONVERSATION @h ('a')
                SELECT to_service_name, message_body, IIF(transmission_status = GET_TRANSMISSION_STATUS(@h), SIGN(LEN(transmission_status)), 0)
                FROM sys.transmission_queue
                ALTER DATABASE Shop SET ENABLE_BROKER, HONOR_BROKER_PRIORITY ON WITH ROLLBACK AFTER 5 SECONDS
                SELECT COUNT(*), GET_TRANSMISSION_STATUS(@h) FROM Orders
                ALTER SERVICE Server ON QUEUE Web
                SELECT COUNT(*) FROM Web
                ALTER DATABASE Shop SET ERROR_BROKER_CONVERSATIONS
                SELECT state_desc FROM sys.conversation_endpoints
                ALTER DATABASE Shop SET NEW_BROKER WITH ROLLBACK IMMEDIATE
                SELECT COUNT(*) FROM sys.conversation_endpoints
                SELECT is_honor_broker_priority_on FROM sys.databases"""))
                .containsExactly("Server|0x61|1", "1|", "1", "ERROR", "ERROR", "0", "1");
    }

    @Test
    void retainedMessagesShowTheirStatus() {
        run("ALTER QUEUE Web WITH RETENTION = ON ALTER QUEUE Orders WITH RETENTION = ON");
        send("a", "b");

        assertThat(
                        run(
                                "RECEIVE TOP (1) status FROM Orders SELECT status FROM Orders ORDER BY message_sequence_number SELECT status FROM Web"))
                .containsExactly("1", "0", "1", "3", "3");
    }

    @Test
    void aWrongDefinitionIsRefused() {
        Map.of(
                        "ALTER SERVICE Server", 8493,
                        "ALTER SERVICE Server (ADD CONTRACT [DEFAULT])", 8404,
                        "ALTER SERVICE Client (DROP CONTRACT [DEFAULT])", 15151,
                        "DROP QUEUE Web", 3716,
                        "DROP SERVICE Nobody", 15151,
                        "ALTER BROKER PRIORITY p FOR CONVERSATION", 102,
                        "ALTER QUEUE Web WITH POISON_MESSAGE_HANDLING (MAX_ATTEMPTS = 0)", 8402,
                        "ALTER DATABASE Shop SET ENABLE_BROKERS", 102,
                        "CREATE EVENT NOTIFICATION n ON QUEUE Web FOR QUEUE_ACTIVATION TO SERVICE 'Ops'", 102,
                        "CREATE EVENT NOTIFICATION n ON QUEUE Web FOR CREATE_TABLE TO SERVICE 'Ops', 'current database'",
                                102)
                .forEach((statement, number) -> fails(number, statement));
        assertThat(fails(40100, "ALTER CONTRACT c (t SENT BY ANY)"))
                .hasMessageContaining("open dialogs rely on a contract");
    }
}
