package dev.parley.it.artemis.orders;

import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import java.util.List;

/** Sends the steps of several jobs, interleaved, with a message group for each job. */
@Path("steps")
@Stateless
public class StepResource {
    @Inject
    private JMSContext jms;

    @Resource(lookup = "java:global/jms/steps")
    private Queue steps;

    @POST
    public void send(@QueryParam("job") List<String> jobs, @QueryParam("count") int count) {
        for (int step = 0; step < count; step++) {
            for (String job : jobs) {
                jms.createProducer().setProperty("JMSXGroupID", job).send(steps, String.valueOf(step));
            }
        }
    }
}
