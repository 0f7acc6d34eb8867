package post;

import dev.parley.BrokerException;
import dev.parley.BrokerSession;
import dev.parley.OutgoingMessage;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.transaction.RollbackException;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;

/** What the test calls. */
@Path("")
@RequestScoped
public class Counter {
    @Resource
    ConnectionFactory byDefault;

    @Resource(lookup = "java:/JmsXA")
    ConnectionFactory transactional;

    @Resource(lookup = "java:/ConnectionFactory")
    ConnectionFactory plain;

    @Resource(lookup = "java:/jms/queue/Letters")
    Queue letters;

    /** The deployment fails if it is not bound. */
    @Resource(lookup = "java:/jms/queue/DLQ")
    Queue deadLetters;

    @Resource(lookup = "java:/TransactionManager")
    TransactionManager transactions;

    @Inject
    BrokerSession session;

    @Inject
    Mailbox mailbox;

    @GET
    @Path("send")
    @Transactional
    public void send() {
        for (ConnectionFactory factory : List.of(byDefault, transactional, plain)) {
            try (JMSContext jms = factory.createContext()) {
                jms.createProducer().send(letters, "letter");
            }
        }
        session.post("Cards", OutgoingMessage.of("DEFAULT", "card"));
        session.dialog().from("Sender").to("Parcels").on("Shipping").begin().send(new ParcelListener.Parcel("parcel"));
    }

    @GET
    @Path("oversize")
    public String oversize() {
        try {
            session.post("Cards", OutgoingMessage.of("DEFAULT", "x".repeat(200_000)));
            return "sent";
        } catch (BrokerException refused) {
            return refused.getMessage();
        }
    }

    /** The resource that joins first is also told first to commit, so Parley's branch stays prepared. */
    @GET
    @Path("stuck")
    @Transactional
    public void stuck() throws SystemException, RollbackException {
        transactions.getTransaction().enlistResource(new StuckResource());
        mailbox.put("recovered");
    }

    @GET
    @Path("mailbox")
    public String mailbox() throws JMSException {
        return mailbox.content();
    }
}
