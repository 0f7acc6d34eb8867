package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TextMessage;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;

/** Asks for a quote and waits for it. It has no transaction, so the request leaves at once. */
@Path("quotes")
@RequestScoped
public class QuoteResource {
    @Inject
    private JMSContext jms;

    @Resource(lookup = "java:/jms/queue/quotes")
    private Queue quotes;

    @POST
    public String ask(@QueryParam("item") String item) throws JMSException {
        TemporaryQueue replies = jms.createTemporaryQueue();
        TextMessage request = jms.createTextMessage(item);
        jms.createProducer().setJMSReplyTo(replies).send(quotes, request);
        try (JMSConsumer consumer =
                jms.createConsumer(replies, "JMSCorrelationID = '" + request.getJMSMessageID() + "'")) {
            return consumer.receiveBody(String.class, 30_000);
        }
    }

    @GET
    @Path("queue")
    public String queueName() throws JMSException {
        return quotes.getQueueName();
    }
}
