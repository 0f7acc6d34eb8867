package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSConnectionFactoryDefinition;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;

/** Sends notices for later, and through factories of the application's own. */
@JMSConnectionFactoryDefinition(
        name = "java:app/jms/reportsFactory",
        clientId = "reports",
        minPoolSize = 1,
        maxPoolSize = 5,
        properties = {"connectors=in-vm", "consumer-window-size=0", "reconnect-attempts=-1"})
@JMSConnectionFactoryDefinition(name = "java:global/jms/alertsFactory", transactional = false)
@Path("notices")
@Stateless
public class NoticeResource {
    @Inject
    private JMSContext jms;

    @Resource(lookup = "java:app/jms/reportsFactory")
    private ConnectionFactory reports;

    @Resource(lookup = "java:global/jms/alertsFactory")
    private ConnectionFactory alerts;

    @Resource(lookup = "java:/jms/queue/notices")
    private Queue notices;

    @Resource
    private SessionContext context;

    @POST
    @Path("reminder")
    public void remind(@QueryParam("delay") long delay) {
        jms.createProducer()
                .setProperty("subject", "reminders")
                .setDeliveryDelay(delay)
                .send(notices, "reminder");
    }

    @POST
    @Path("report")
    public void report(@QueryParam("text") String text, @QueryParam("rollback") boolean rollback) {
        send(reports, "reports", text, rollback);
    }

    @GET
    @Path("report/client")
    public String reportsClientId() {
        try (JMSContext own = reports.createContext()) {
            return own.getClientID();
        }
    }

    @POST
    @Path("alert")
    public void alert(@QueryParam("text") String text, @QueryParam("rollback") boolean rollback) {
        send(alerts, "alerts", text, rollback);
    }

    private void send(ConnectionFactory factory, String subject, String text, boolean rollback) {
        try (JMSContext own = factory.createContext()) {
            own.createProducer().setProperty("subject", subject).send(notices, text);
        }
        if (rollback) {
            context.setRollbackOnly();
        }
    }
}
