package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.transaction.Transactional;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.StringJoiner;

/** A queue with no listener, from which people take their work. */
@Path("tasks")
@RequestScoped
public class TaskResource {
    @Inject
    private JMSContext jms;

    @Resource(lookup = "java:app/jms/tasks")
    private Queue tasks;

    @POST
    public void add(
            @QueryParam("team") String team,
            @QueryParam("text") String text,
            @QueryParam("priority") @DefaultValue("4") int priority,
            @QueryParam("timeToLive") long timeToLive) {
        jms.createProducer()
                .setProperty("team", team)
                .setPriority(priority)
                .setTimeToLive(timeToLive)
                .send(tasks, text);
    }

    @POST
    @Path("take")
    @Transactional
    public String takeAll(@QueryParam("team") String team) {
        StringJoiner taken = new StringJoiner("\n");
        try (JMSConsumer consumer = jms.createConsumer(tasks, "team = '" + team + "'")) {
            String task;
            while ((task = consumer.receiveBody(String.class, 200)) != null) {
                taken.add(task);
            }
        }
        return taken.toString();
    }
}
