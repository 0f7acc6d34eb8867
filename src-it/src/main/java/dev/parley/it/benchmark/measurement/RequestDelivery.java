package dev.parley.it.benchmark.measurement;

import static dev.parley.it.benchmark.measurement.OrderTable.OWNER;
import static dev.parley.it.benchmark.measurement.OrderTrigger.DIALOG;
import static dev.parley.it.benchmark.measurement.OrderTrigger.POST;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.runtime.Parley;
import jakarta.json.Json;
import jakarta.json.JsonObjectBuilder;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** How fast what a trigger has sent reaches a listener. */
record RequestDelivery(Plan plan, OrderTable orders, Parley broker) {
    List<JsonObjectBuilder> backlogs() {
        List<Contender> contenders = List.of(backlog(POST, 1), backlog(POST, 8), backlog(DIALOG, 8));
        plan.warmingUpAtMost(30).warmUp(contenders);
        plan.measure(contenders);
        System.out.printf("%nFrom the commit of a backlog to the listener%n");
        return contenders.stream()
                .map(contender -> contender.report().add("case", "backlog"))
                .toList();
    }

    private Contender backlog(OrderTrigger trigger, int readers) {
        return orders.contender(trigger.label + ", " + readers + " reader(s)", trigger, perGroup -> {
            int count = perGroup * Payload.GROUPS;
            return count / secondsToListener(trigger, readers, perGroup, count).get(0);
        });
    }

    JsonObjectBuilder latency() throws SQLException, InterruptedException {
        orders.prepare(POST);
        List<Double> seconds = secondsToListener(POST, 8, 1, 1);
        long median = Math.round(1000 * Figures.median(seconds));
        long worst = Math.round(1000 * Collections.max(seconds));
        System.out.printf(
                "%nFrom a commit to the listener of an idle broker: median %d ms, worst %d ms%n", median, worst);
        return Json.createObjectBuilder()
                .add("case", "latency")
                .add("medianMilliseconds", median)
                .add("worstMilliseconds", worst)
                .add("samples", seconds.size());
    }

    /** For each transaction of a round, the time from the start of its commit until the listener has had all of it. */
    private List<Double> secondsToListener(OrderTrigger trigger, int readers, int perGroup, int perCommit)
            throws SQLException, InterruptedException {
        List<Double> seconds = new ArrayList<>();
        OrderListener listener = new OrderListener(trigger);
        try (Parley.Listening listening = listener.listen(broker, readers, 10);
                OrderTable.Writer writer = orders.writer(OWNER, Payload.share(0, 1, perGroup))) {
            while (writer.share().hasNext()) {
                writer.insertUncommitted(perCommit);
                // The broker goes idle meanwhile, and the commit falls anywhere between two of its polls.
                Thread.sleep(ThreadLocalRandom.current().nextInt(150, 250));
                long start = System.nanoTime();
                writer.connection().commit();
                listener.await(perCommit);
                seconds.add((System.nanoTime() - start) / 1e9);
            }
        }
        listener.check(perGroup);
        return seconds;
    }
}
