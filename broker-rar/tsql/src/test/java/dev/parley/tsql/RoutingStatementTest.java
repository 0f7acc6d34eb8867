package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.link.Address;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoutingStatementTest extends TestSession {

    private static final String CLEAR = " AS TCP (LISTENER_PORT = 4022) FOR SERVICE_BROKER (ENCRYPTION = DISABLED)";
    private static final String ROUTES =
            "SELECT name, remote_service_name, broker_instance, lifetime, address, mirror_address FROM sys.routes";

    @Test
    void theFirstRouteCanBeAlteredAndDropped() {
        assertThat(run(ROUTES)).containsExactly("AutoCreatedLocal|NULL|NULL|NULL|LOCAL|NULL");
        assertThat(run("ALTER ROUTE autocreatedlocal WITH ADDRESS = 'TRANSPORT' " + ROUTES))
                .containsExactly("AutoCreatedLocal|NULL|NULL|NULL|TRANSPORT|NULL");
        assertThat(run("DROP ROUTE AutoCreatedLocal " + ROUTES)).isEmpty();
    }

    @Test
    void anExpiredRouteStaysListedAndAlterKeepsWhatItOmits() {
        run("""
                DROP ROUTE AutoCreatedLocal
                CREATE ROUTE r WITH SERVICE_NAME = 's', BROKER_INSTANCE = 'i', LIFETIME = 10, ADDRESS = 'TCP://a:1'
                WAITFOR DELAY '00:01:00'""");

        assertThat(run("ALTER ROUTE r WITH ADDRESS = 'LOCAL' " + ROUTES))
                .containsExactly("r|s|i|2030-01-02 03:04:15.678|LOCAL|NULL");
        run("ALTER ROUTE r WITH LIFETIME = 1");
        assertThat(engine.views().catalog().routes()).singleElement().satisfies(route -> {
            assertThat(route.expiresAt()).hasValue(Instant.parse("2030-01-02T03:05:06.678Z"));
            assertThat(route.service()).hasValue("s");
        });
        assertThat(run("CREATE ROUTE twin WITH SERVICE_NAME = 's', BROKER_INSTANCE = 'i', ADDRESS = 'LOCAL' " + ROUTES))
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"TCP://far.example:65535,far.example,65535", "tcp://10.0.0.1,10.0.0.1,4022", "TCP://[::1]:7/,::1,7"})
    void anAddressGivesHostAndPort(String address, String host, int port) {
        run("CREATE ROUTE r WITH ADDRESS = '" + address + "'");

        assertThat(engine.catalogs()
                        .current()
                        .routes()
                        .find(new Name("r"))
                        .orElseThrow()
                        .tcp())
                .isEqualTo(new Address(host, port));
    }

    @Test
    void transportTakesTheAddressFromTheStartOfAName() {
        assertThat(Route.addressAtStartOf("TCP://far:99/Orders/2")).hasValue(new Address("far", 99));
        assertThat(Route.addressAtStartOf("//shop/TCP://far:99")).isEmpty();
    }

    @Test
    void aRouteThatCannotWorkIsRefused() {
        for (String address : List.of(
                "far:4022", "TCP://", "TCP://a:0", "TCP://a:65536", "TCP://a:1/path", "TCP://::1", "http://a")) {
            assertThat(fails(9744, "CREATE ROUTE r WITH ADDRESS = '" + address + "'"))
                    .hasMessageContaining(address);
        }
        fails(9662, "CREATE ROUTE r WITH BROKER_INSTANCE = 'i', ADDRESS = 'LOCAL'");
        fails(9745, "CREATE ROUTE r WITH SERVICE_NAME = 's', ADDRESS = 'TRANSPORT'");
        fails(9659, "CREATE ROUTE r WITH SERVICE_NAME = '', ADDRESS = 'LOCAL'");
        fails(9660, "CREATE ROUTE r WITH SERVICE_NAME = '" + "s".repeat(257) + "', ADDRESS = 'LOCAL'");
        fails(9746, "CREATE ROUTE r WITH LIFETIME = 0, ADDRESS = 'LOCAL'");
        fails(102, "CREATE ROUTE r WITH SERVICE_NAME = 's'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            MIRROR_ADDRESS  | CREATE ROUTE r WITH ADDRESS = 'TCP://a', MIRROR_ADDRESS = 'TCP://b'
            Dynamic routing | CREATE ROUTE r WITH SERVICE_NAME = 'SQL/ServiceBroker/BrokerConfiguration', ADDRESS = 'LOCAL'
            RC4             | ALTER ENDPOINT e FOR SERVICE_BROKER (ENCRYPTION = REQUIRED ALGORITHM AES RC4)
            DATABASE_MIRRORING | CREATE ENDPOINT e AS TCP (LISTENER_PORT = 1) FOR DATABASE_MIRRORING (ROLE = ALL)
            AS HTTP         | CREATE ENDPOINT e STATE = STARTED AS HTTP (PATH = '/sql', PORTS = (SSL)) FOR SOAP (BATCHES = ENABLED)
            SOAP            | ALTER ENDPOINT e FOR SOAP (DROP WEBMETHOD 'Prices')
            EXTERNAL PROVIDER | CREATE LOGIN l FROM EXTERNAL PROVIDER
            WITH GRANT OPTION | GRANT CONNECT TO u WITH GRANT OPTION
            RECIEVE         | GRANT RECIEVE ON q TO u
            schema          | DENY SELECT ON SCHEMA::dbo TO u
            DROP ENCRYPTION BY SERVICE MASTER KEY | ALTER MASTER KEY DROP ENCRYPTION BY SERVICE MASTER KEY""")
    void whatParleyLacksIsRefusedByNameIfItIsReached(String name, String statement) {
        assertThat(fails(40100, statement)).hasMessageContaining(name);
        assertThatThrownBy(() -> Scripts.parse("s.sql", statement)).hasMessageContaining(name);
        assertThat(run("IF 1 = 0 " + statement + " PRINT 'next'")).containsExactly("next");
    }

    @Test
    void thereIsAtMostOneEndpointAndItStartsStopped() {
        String view = """
                SELECT b.name, b.state, b.state_desc, port, ip_address, is_message_forwarding_enabled, message_forwarding_size, b.encryption_algorithm_desc
                FROM sys.service_broker_endpoints b JOIN sys.tcp_endpoints t ON t.endpoint_id = b.endpoint_id""";
        assertThat(run(view)).isEmpty();
        assertThat(run("CREATE ENDPOINT e" + CLEAR + view)).containsExactly("e|1|STOPPED|4022|NULL|0|10|NONE");
        fails(7862, "CREATE ENDPOINT other" + CLEAR);

        assertThat(run("""
                ALTER ENDPOINT e STATE = DISABLED AS TCP (LISTENER_PORT = 65535, LISTENER_IP = (127.0.0.1))
                ALTER ENDPOINT e FOR SERVICE_BROKER (MESSAGE_FORWARDING = ENABLED, MESSAGE_FORWARD_SIZE = 3)
                """ + view)).containsExactly("e|2|DISABLED|65535|127.0.0.1|1|3|NONE");
        fails(8402, "ALTER ENDPOINT e AS TCP (LISTENER_PORT = 65536)");
        fails(8402, "ALTER ENDPOINT e AS TCP (LISTENER_IP = (127.0.0.256))");
        fails(28055, "ALTER ENDPOINT e FOR SERVICE_BROKER (ENCRYPTION = SUPPORTED)");
        assertThat(run("DROP ENDPOINT e SELECT * FROM sys.endpoints")).isEmpty();
    }

    @Test
    void aServiceHasOneBindingWhoseUserIsNoRole() {
        assertThat(run("""
                CREATE USER far WITHOUT LOGIN
                CREATE REMOTE SERVICE BINDING b TO SERVICE 's' WITH USER = dbo, ANONYMOUS = ON
                ALTER REMOTE SERVICE BINDING b WITH USER = far
                SELECT b.name, remote_service_name, service_contract_id, p.name, is_anonymous_on
                FROM sys.remote_service_bindings b JOIN sys.database_principals p ON p.principal_id = remote_principal_id""")).containsExactly("b|s|0|far|1");

        fails(9619, "CREATE REMOTE SERVICE BINDING c TO SERVICE 's' WITH USER = far");
        fails(28083, "CREATE REMOTE SERVICE BINDING c TO SERVICE 'S' WITH USER = public");
        fails(3716, "DROP USER far");
    }
}
