package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.JMSContext;
import java.lang.management.ManagementFactory;
import java.util.Map;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClientsConsoleTest extends BrowserTest {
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
    void thePagesShowClientsAndWhatTheyHaveChosenAsText() throws Exception {
        shop.postMail("hello");
        JMSContext context = clients.connect(MARKUP + "x".repeat(300), 10);
        context.createConsumer(context.createQueue("//shop/Mail"), "note IS NULL OR note = '<b>'")
                .receive(ServedShop.PATIENCE.toMillis());
        context.createSharedConsumer(context.createTopic("<i>" + "news".repeat(25)), "<u>daily");
        signIn(ADMIN);
        browser.finds("document.querySelector('[data-key*=MailQueue] [data-title=Readers]').innerText", "1");

        browser.click("Clients");
        browser.shows(
                "AMQP clients",
                "127.0.0.1:",
                "app",
                MARKUP,
                "Consumers",
                "Queue //shop/Mail MailQueue 9 1 1",
                "'<b>'",
                "Topic <i>news",
                "<u>daily");
        browser.finds("document.querySelectorAll('main :is(img, b, i, u)').length", 0L);
        browser.fits("clients");

        browser.click(shop.views().clients().get(0).address());
        browser.shows("One client", "//shop/Mail");
        browser.click("MailQueue");
        browser.shows("AMQP consumers", "app Queue //shop/Mail 9 1 1", "Messages");
        assertThat(browser.text()).doesNotContain("daily");
        browser.fits("queue-consumers");

        browser.click("Readers");
        browser.shows("Transactions that hold groups", "the AMQP client 'app' at 127.0.0.1:", "Roll back");
    }

    @Test
    void theViewsArePagedAndKeepFormulasAndSelectorsBack() {
        JMSContext context = clients.connect("=1+1", 10);
        context.createConsumer(context.createQueue("//shop/Mail"), "card = '4111'");
        context.createConsumer(context.createTopic("@news"));

        assertThat(reader.get("/api/v1/views/clients?format=csv").success()).contains("\"'=1+1\"");
        assertThat(reader.get("/api/v1/views/consumers?format=csv").success())
                .contains("\"'@news\"")
                .doesNotContain("card");
        assertThat(admin.rows("consumers?queue=mailqueue"))
                .singleElement()
                .satisfies(row -> assertThat(row).containsEntry("selector", "card = '4111'"));
        Object next = admin.get("/api/v1/views/consumers?size=1").json().get("next");
        RawHttpClient.Answer last = admin.get("/api/v1/views/consumers?size=1&after=" + next);
        assertThat(last.list("rows")).extracting(row -> row.get("address")).containsExactly("@news");
        assertThat(last.json()).containsEntry("next", null);
    }

    @Test
    void theMetricsCountClientsAndNameNone() throws Exception {
        JMSContext context = clients.connect("mailer", 10);
        context.createConsumer(context.createQueue("//shop/Mail"));

        assertThat(reader.get("/metrics").success())
                .contains(
                        "parley_amqp_connections 1.0",
                        "parley_amqp_queue_consumers{queue=\"[dbo].[MailQueue]\"} 1.0",
                        "parley_amqp_queue_consumers{queue=\"[dbo].[OrderQueue]\"} 0.0",
                        "parley_amqp_rejected_sends_total 0.0")
                .doesNotContain("mailer");
        CompositeData jmx = (CompositeData) ManagementFactory.getPlatformMBeanServer()
                .getAttribute(new ObjectName("dev.parley:type=Broker,id=" + shop.broker.id()), "Amqp");
        assertThat(jmx.get("consumers")).isEqualTo(1L);
    }
}
