package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;

/** Publishes prices and news. */
@Path("publish")
@Stateless
public class PublicationResource {
    @Inject
    private JMSContext jms;

    @Resource(lookup = "java:/jms/topic/prices")
    private Topic prices;

    @Resource(lookup = "java:app/jms/news")
    private Topic news;

    @POST
    @Path("price")
    public void price(@QueryParam("item") String item, @QueryParam("price") String price) {
        jms.createProducer().setProperty("item", item).send(prices, price);
    }

    @POST
    @Path("news")
    public void news(
            @QueryParam("text") String text, @QueryParam("region") String region, @QueryParam("level") int level) {
        jms.createProducer()
                .setProperty("region", region)
                .setProperty("level", level)
                .send(news, text);
    }
}
