package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.ejb.SessionContext;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import java.sql.SQLException;

/** Takes an order: a row and a message in one transaction. */
@Path("orders/{id}")
@Stateless
public class OrderResource {
    @Inject
    private JMSContext jms;

    @Inject
    private OrderHistory history;

    @Resource(lookup = "java:app/jms/orders")
    private Queue orders;

    @Resource
    private SessionContext context;

    @POST
    public void place(
            @PathParam("id") String id,
            @QueryParam("failures") int failures,
            @QueryParam("rollback") boolean rollback) {
        history.add(id, "placed");
        jms.createProducer().setProperty("failures", failures).send(orders, id);
        if (rollback) {
            context.setRollbackOnly();
        }
    }

    @GET
    public String history(@PathParam("id") String id) throws SQLException {
        return String.join("\n", history.of(id));
    }
}
