package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.diagnosis.Diagnosis;
import dev.parley.admin.diagnosis.Finding;
import dev.parley.admin.diagnosis.Finding.Kind;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClientFindingsTest extends ApiTest {
    private AmqpClients clients;

    @Override
    Map<String, String> moreSettings() {
        return AmqpClients.SETTINGS;
    }

    @BeforeEach
    void prepareClients() {
        clients = new AmqpClients(shop);
    }

    @AfterEach
    void closeClients() {
        clients.close();
    }

    @Test
    void aClientThatDoesNotSettleIsNamedAndTheRemedyFreesItsMessage() throws Exception {
        shop.postMail("first", "second");
        JMSContext context = clients.connect("mailer", 0);
        JMSConsumer consumer = context.createConsumer(context.createQueue("//shop/Mail"));
        Message first = consumer.receive(ServedShop.PATIENCE.toMillis());
        first.acknowledge();
        eventually(() -> findings(Kind.LOCK_HELD).isEmpty());
        consumer.receive(ServedShop.PATIENCE.toMillis());

        UUID group = shop.views().lockHolders().get(0).groups().get(0);
        assertThat(findings(Kind.BRANCH_IN_DOUBT)).isEmpty();
        assertThat(findings(Kind.LOCK_HELD)).singleElement().satisfies(finding -> {
            assertThat(finding.object())
                    .contains("the AMQP client 'app' at 127.0.0.1:")
                    .doesNotContain("thread");
            assertThat(finding.cause()).contains("has not settled its messages");
            assertThat(finding.remedy())
                    .contains("lower its prefetch", "give group " + group + " to the command unlock");
            assertThat(finding.detail()).isEmpty();
        });

        admin.repair("unlock", "{'group': '" + group + "'}").success();
        eventually(() -> shop.views().lockHolders().isEmpty());
        assertThat(shop.bodiesIn("MailQueue")).containsExactly("second");
    }

    @Test
    void messagesThatWaitForAConsumerWithNoCreditHaveAReader() {
        shop.postMail("waits");
        shop.reserve("waits too");
        UUID target = shop.views().endpoints().ofService("//shop/Inventory").stream()
                .findFirst()
                .orElseThrow()
                .handle();
        JMSContext context = clients.connect("idle", 0);
        List<JMSConsumer> consumers = Stream.of("//shop/Mail", "dialog:" + target)
                .map(context::createQueue)
                .map(context::createConsumer)
                .toList();

        shop.advance(Duration.ofMinutes(10));
        assertThat(admin.rows("findings")).isEmpty();
        assertThat(admin.get("/health").json()).containsEntry("status", "UP");

        consumers.forEach(JMSConsumer::close);
        assertThat(admin.rows("findings")).extracting(row -> row.get("kind")).containsExactly("NO_READER", "NO_READER");
    }

    private List<Finding> findings(Kind kind) {
        return new Diagnosis(shop.broker.engine().inspector(), Duration.ZERO, false)
                .findings().stream().filter(finding -> finding.kind() == kind).toList();
    }
}
