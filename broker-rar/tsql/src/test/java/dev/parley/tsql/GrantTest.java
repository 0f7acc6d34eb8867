package dev.parley.tsql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.mailbox.Mailbox;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class GrantTest extends TestSession {

    @BeforeEach
    void define() {
        run(SERVICES + "CREATE USER clerk WITHOUT LOGIN");
    }

    @Test
    void controlImpliesTheRestPublicsGrantsCountAndADenialWins() {
        assertThat(clerkMaySend("")).isFalse();
        assertThat(clerkMaySend("GRANT CONTROL ON SERVICE::Server TO clerk")).isTrue();
        assertThat(clerkMaySend("DENY SEND ON SERVICE::Server TO public")).isFalse();
        assertThat(clerkMaySend(
                        "REVOKE CONTROL ON SERVICE::Server FROM clerk GRANT SEND ON SERVICE::Server TO [public]"))
                .isTrue();
        assertThat(clerkMaySend("DENY CONTROL ON SERVICE::Server TO clerk")).isFalse();
        assertThat(clerkMaySend("ALTER AUTHORIZATION ON SERVICE::Server TO clerk"))
                .isTrue();
    }

    @Test
    void eachKindOfObjectTakesItsOwnPermissions() {
        assertThat(run("""
                CREATE MESSAGE TYPE t CREATE CONTRACT c (t SENT BY ANY)
                GRANT REFERENCES ON MESSAGE TYPE::t TO clerk GRANT TAKE OWNERSHIP, VIEW DEFINITION ON CONTRACT::c TO clerk
                DENY ALTER ON ROUTE::AutoCreatedLocal TO clerk GRANT RECEIVE ON dbo.Orders TO clerk
                SELECT class_desc, permission_name, state FROM sys.database_permissions"""))
                .containsExactly(
                        "DATABASE|CONNECT|G",
                        "MESSAGE_TYPE|REFERENCES|G",
                        "SERVICE_CONTRACT|TAKE OWNERSHIP|G",
                        "SERVICE_CONTRACT|VIEW DEFINITION|G",
                        "ROUTE|ALTER|D",
                        "OBJECT_OR_COLUMN|RECEIVE|G");

        fails(4606, "GRANT RECEIVE ON SERVICE::Server TO clerk");
        fails(4606, "GRANT SEND ON Orders TO clerk");
        fails(15151, "GRANT SEND ON SERVICE::server TO clerk");
        fails(15151, "GRANT SEND ON SERVICE::Server TO nobody");
    }

    @Test
    void aTopicTakesPermissionsWithoutBeingCreated() {
        assertThat(run("""
                GRANT PUBLISH, SUBSCRIBE ON TOPIC::[news.sport] TO clerk DENY PUBLISH ON TOPIC::[News.Sport] TO clerk
                REVOKE PUBLISH ON TOPIC::[news.sport] FROM clerk
                SELECT t.name, p.class_desc, p.permission_name, p.state
                FROM sys.database_permissions p JOIN parley.topics t ON t.topic_id = p.major_id""")).containsExactlyInAnyOrder("news.sport|TOPIC|SUBSCRIBE|G", "News.Sport|TOPIC|PUBLISH|D");
        fails(4606, "GRANT SEND ON TOPIC::news TO clerk");
        fails(4606, "GRANT PUBLISH ON SERVICE::Server TO clerk");
        fails(229, "EXECUTE AS USER = 'clerk' GRANT PUBLISH ON TOPIC::other TO clerk");
    }

    @Test
    void aSubscriptionShowsItsCreator() {
        int clerk = access().user("clerk").orElseThrow();
        Mailbox feed = new Mailbox(
                engine.mailboxes().newId(),
                "durable::feed",
                new Mailbox.Subscription("news", "", "", false),
                true,
                Set.of(),
                clerk);
        engine.mailboxes().change(feed.name(), none -> feed);
        assertThat(run("SELECT name, topic_name, is_durable, principal_id FROM parley.subscriptions"))
                .containsExactly("durable::feed|news|1|" + clerk);
    }

    @Test
    void permissionsGoWithTheirObjectOrUserButAnOwnerStays() {
        assertThat(run("""
                CREATE SERVICE Own AUTHORIZATION clerk ON QUEUE Web GRANT SEND ON SERVICE::Own TO public
                SELECT p.name FROM sys.services s JOIN sys.database_principals p ON p.principal_id = s.principal_id WHERE s.name = 'Own'""")).containsExactly("clerk");
        assertThat(fails(15138, "DROP USER clerk")).hasMessageContaining("SERVICE::[Own]");
        run("DROP SERVICE Own ALTER QUEUE Web WITH ACTIVATION (EXECUTE AS 'Clerk')");
        fails(3716, "DROP USER clerk");

        assertThat(run("ALTER QUEUE Web WITH ACTIVATION (DROP) DROP USER clerk SELECT * FROM sys.database_permissions"))
                .isEmpty();
        fails(9663, "DROP USER dbo");
    }

    @Test
    void aLoginAndItsUserCountTogether() {
        run("""
                CREATE LOGIN peer WITH PASSWORD = 'first', CHECK_POLICY = OFF
                CREATE USER far FOR LOGIN peer
                CREATE ENDPOINT e AS TCP (LISTENER_PORT = 1) FOR SERVICE_BROKER (ENCRYPTION = DISABLED)""");
        int far = access().user("PEER").orElseThrow();
        BrokerEndpoint listener = engine.catalogs().current().brokerEndpoint().orElseThrow();
        assertThat(access().nameOf(far)).isEqualTo("far");
        assertThat(access().allows(far, Permission.CONNECT, listener)).isFalse();

        run("GRANT CONNECT ON ENDPOINT::e TO peer");
        assertThat(access().allows(far, Permission.CONNECT, listener)).isTrue();
        assertThat(access().passwordMatches("peer", "first")).isTrue();
        run("ALTER LOGIN peer WITH PASSWORD = 'second'");
        assertThat(access().passwordMatches("peer", "first")).isFalse();
        assertThat(access().passwordMatches("peer", "second")).isTrue();

        run("ALTER LOGIN peer DISABLE");
        assertThat(access().passwordMatches("peer", "second")).isFalse();
        assertThat(access().mayConnect(far)).isFalse();
        fails(15063, "CREATE USER another FOR LOGIN peer");
        fails(15023, "CREATE LOGIN clerk");
    }

    @Test
    void noErrorShowsAPassword() {
        for (String rest : List.of("'secret'", "= secret", "= \"secret\"", "= 'a'secret")) {
            assertThat(fails(102, "CREATE LOGIN l WITH PASSWORD " + rest)).hasMessageNotContaining("secret");
        }
    }

    private boolean clerkMaySend(String after) {
        run(after);
        return access().allows(
                        access().user("clerk").orElseThrow(),
                        Permission.SEND,
                        engine.catalogs().current().services().find("Server").orElseThrow());
    }

    private Access access() {
        return engine.catalogs().current().access();
    }
}
