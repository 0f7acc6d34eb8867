package dev.parley.it.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.it.adapter.Archives;
import dev.parley.it.postgres.bank.Payments;
import dev.parley.it.postgres.jms.BadSelectorListener;
import dev.parley.it.postgres.jms.Crate;
import dev.parley.it.postgres.jms.Factories;
import dev.parley.it.postgres.jms.Scenarios;
import dev.parley.it.server.Build;
import dev.parley.it.server.Datasource;
import dev.parley.it.server.Http;
import dev.parley.testing.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One JMS application in a server with an empty messaging subsystem, on each store. */
class JmsIT {

    private static PostgresServer postgres;
    private static Node node;

    @BeforeAll
    static void startServers() {
        node = new Node("jms");
        postgres = new PostgresServer("log_statement = 'all'");
        node.server.configuration("standalone.xml").start().management().makeParleyTheDefaultAdapter();
        node.server.cli(ManualCommands.block("guides/permissions.md", "/subsystem=elytron")
                + ManualCommands.block("guides/jms-wildfly.md", "/extension"));
    }

    private static void deployScenarios() {
        node.management.deploy(Build.rar());
        node.management.deploy(Archives.war("desk")
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml")
                .addPackages(false, path -> !path.get().contains("BadSelectorListener"), Scenarios.class.getPackage())
                .addAsResource(Scenarios.class.getPackage(), "parley.sql", Archives.SCRIPT));
    }

    @AfterAll
    static void stopServers() {
        try (PostgresServer last = postgres) {
            node.close();
        }
    }

    @Test
    void theManualShowsTheBeanThatIsTested() throws IOException {
        String shown = Files.readString(Path.of("../docs/guides/jms-wildfly.md"))
                .replaceFirst("(?s).*```java(.*?)```.*", "$1");

        assertThat(Path.of("src/test/java/dev/parley/it/postgres/jms/Replier.java"))
                .content()
                .containsIgnoringWhitespaces(shown);
    }

    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    abstract static class OnAnyStore {

        abstract void configure();

        @BeforeAll
        void deploy() {
            node.clear();
            configure();
            deployScenarios();
        }

        @ParameterizedTest
        @CsvSource(delimiter = '|', textBlock = """
                requestAndReply     | re hello
                rollback            | committed
                redelivery          | re fail once, delivery 2
                dialog              | re hello
                topic               | published
                definedFactory      | shop: kept
                commitInsideJta     | TransactionInProgressException
                acknowledgeInsideJta| TransactionInProgressException, still there
                secondSession       | IllegalStateException
                nativeAndJms        | moved
                objectMessage       | Parcel[name=ours]
                factory/xa          | [session true, context true]
                factory/xaByHand    | [session true, context true]
                factory/badMode     | refused outside JTA
                factory/ownClass    | shipped Crate[name=tea]
                factory/asynchronous| completed [sent]
                factory/joining     | till [kept]
                factory/plain       | [automatic, local]
                factory/listener    | heard true
                signOn/container    | [shop, shop, shop, shop, shop]
                signOn/application  | [dbo, clerk, dbo, Login failed, shop, dbo, clerk]
                signOn/bean         | [teller, teller, teller, clerk]
                """)
        void scenario(String name, String outcome) {
            int logged = postgres.log().length();
            int serverLogged = node.log().length();

            assertThat(Http.body(node.server.http().get("/desk/" + name))).isEqualTo(outcome);

            assertThat(postgres.log().substring(logged))
                    .as("all of Parley is one branch")
                    .doesNotContain("PREPARE TRANSACTION");
            assertThat(node.log().substring(serverLogged)).doesNotContain("ARJUNA", "IJ0", "-secret", "change-me");
        }

        @Test
        void anEarReadsTheClassesOfItsLibrariesAndItsLeakedListenerStopsWithIt() {
            node.management.deploy(ShrinkWrap.create(EnterpriseArchive.class, "leaky.ear")
                    .addAsLibrary(
                            ShrinkWrap.create(JavaArchive.class, "messages.jar").addClass(Crate.class))
                    .addAsModule(Archives.war("leaky").addClass(Factories.class)));
            assertThat(Http.body(node.server.http().get("/leaky/factory/listener")))
                    .isEqualTo("heard true");
            assertThat(Http.body(node.server.http().get("/leaky/factory/leak"))).isEqualTo("listening");
            int logged = node.log().length();

            node.management.undeploy("leaky.ear");

            await().until(() -> node.log().substring(logged).contains("leaky.war has been undeployed"));
            assertThat(Http.body(node.server.http().get("/desk/factory/afterLeak")))
                    .isEqualTo("[kept]");
        }

        @Test
        void everyActivationPropertyOfArtemisIsKnown() {
            assertThat(node.log()).doesNotContain("WFLYEJB0006");
        }

        @Test
        void aBadSelectorFailsTheDeployment() {
            assertThatThrownBy(
                            () -> node.management.deploy(Archives.war("wrong").addClass(BadSelectorListener.class)))
                    .hasMessageContaining("messageSelector");
        }
    }

    @Test
    @Tag("stress")
    void aBrokerThatRequiresAUserServesOnlyThoseWithOne() {
        node.clear();
        node.set(Map.of("requireUser", "true"));
        deployScenarios();

        assertThat(Http.body(node.server.http().get("/desk/signOn/application")))
                .isEqualTo("[%1$s, clerk, %1$s, Login failed, shop, %1$s, clerk]", "The session has no user");
        assertThat(Http.body(node.server.http().get("/desk/signOn/bean"))).isEqualTo("[teller, teller, teller, clerk]");
    }

    @Test
    void aBeanAnswersAFullySecuredDialogFromAnotherBrokerAsTheManualSetsItUp(@TempDir Path directory) throws Exception {
        TwoBrokers manual = new TwoBrokers(directory);
        node.clear();
        manual.run("bank", "CREATE MASTER KEY");
        manual.run("shop", "CREATE MASTER KEY");
        node.set(manual.settings("bank"));
        node.management.deploy(Build.rar());
        // The last statement has the adapter's own libraries make a certificate.
        String definitions =
                manual.step("CREATE QUEUE PaymentQueue") + "CREATE CERTIFICATE Spare WITH SUBJECT = 'bank'";
        node.management.deploy(Archives.war("desk")
                .addClass(Payments.class)
                .addAsResource(new StringAsset(definitions), Archives.SCRIPT));

        assertThat(manual.run("shop", "CREATE QUEUE CheckoutQueue", "DECLARE @dialog"))
                .contains("Paid: 42 euros");
        assertThat(node.log()).doesNotContain("ERROR", "Exception", TwoBrokers.PASSWORD);
        assertThat(Path.of("src/test/java/dev/parley/it/postgres/bank/Payments.java"))
                .content()
                .containsIgnoringWhitespaces(ManualCommands.block("guides/remote.md", "@ResourceAdapter"));
    }

    @Nested
    class Embedded extends OnAnyStore {
        @Override
        void configure() {}
    }

    @Nested
    class OwnConnections extends OnAnyStore {
        @Override
        void configure() {
            node.set(Map.of("store", postgres.url(), "user", PostgresServer.USER, "schema", "own-broker"));
        }
    }

    @Nested
    class SharedDatasource extends OnAnyStore {
        @Override
        void configure() {
            node.addDatasources(Datasource.PLAIN, postgres.url());
            node.set(Map.of("datasource", "java:/ShopDS"));
        }
    }
}
