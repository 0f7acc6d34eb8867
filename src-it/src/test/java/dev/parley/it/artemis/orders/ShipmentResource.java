package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;

/** Sends to a queue that an operator has deployed apart from the application. */
@Path("shipments")
@Stateless
public class ShipmentResource {
    @Inject
    private JMSContext jms;

    @Resource(lookup = "java:/jms/queue/shipments")
    private Queue shipments;

    @POST
    public void ship(@QueryParam("parcel") String parcel) {
        jms.createProducer().send(shipments, parcel);
    }
}
