package dev.parley.it.benchmark.measurement;

import static dev.parley.it.benchmark.measurement.OrderTable.OWNER;
import static dev.parley.it.benchmark.measurement.OrderTable.WEB;
import static dev.parley.it.benchmark.measurement.OrderTrigger.DIALOG;
import static dev.parley.it.benchmark.measurement.OrderTrigger.OUTBOX;
import static dev.parley.it.benchmark.measurement.OrderTrigger.POST;

import dev.parley.it.benchmark.app.Payload;
import dev.parley.it.benchmark.app.Tally;
import dev.parley.it.benchmark.rounds.Contender;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.it.benchmark.rounds.Plan;
import dev.parley.runtime.Parley;
import dev.parley.testing.PostgresServer;
import jakarta.json.Json;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/** The main class of the scenario {@code sql-send}: what a sending trigger costs, and how fast its messages arrive. */
public final class SqlSendRounds {
    private final Plan plan;
    private final PostgresServer postgres;
    private final OrderTable orders;
    private final JsonArrayBuilder rows = Json.createArrayBuilder();

    private SqlSendRounds(Plan plan, PostgresServer postgres) {
        this.plan = plan;
        this.postgres = postgres;
        try (Parley broker = openBroker()) {
            broker.execute(OrderTable.DEFINITIONS);
        }
        orders = new OrderTable(postgres);
    }

    /** The arguments are the file for the rows, and the plan's rounds, seconds of a round and seconds of warm-up. */
    public static void main(String[] arguments) throws Exception {
        // Its many contenders need short rounds to finish in five minutes.
        double roundSeconds = 0.4 * Double.parseDouble(arguments[2]);
        Plan plan = new Plan(List.of(), Integer.parseInt(arguments[1]), roundSeconds, Double.parseDouble(arguments[3]));
        try (PostgresServer postgres = new PostgresServer()) {
            SqlSendRounds rounds = new SqlSendRounds(plan, postgres);
            Plan.READERS.forEach(rounds::withNoBroker);
            try (Parley broker = rounds.openBroker()) {
                RequestDelivery delivery = new RequestDelivery(plan, rounds.orders, broker);
                // The broker's code is compiled while it works off the first backlogs.
                delivery.backlogs().forEach(rounds.rows::add);
                Plan.READERS.forEach(writers -> rounds.withBroker(broker, writers));
                rounds.rows.add(delivery.latency());
            }
            Files.writeString(Path.of(arguments[0]), rounds.rows.build().toString());
        }
    }

    private void withNoBroker(int writers) {
        compare(
                        "no broker",
                        writers,
                        List.of(
                                undrained(POST.label, POST, OWNER, writers),
                                undrained(POST.label + ", not the owner", POST, WEB, writers),
                                undrained(DIALOG.label, DIALOG, OWNER, writers),
                                undrained(OUTBOX.label, OUTBOX, OWNER, writers)))
                .forEach(rows::add);
    }

    private Contender undrained(String label, OrderTrigger trigger, String role, int writers) {
        return orders.contender(label, trigger, perGroup -> {
            double rate = orders.write(role, perGroup, writers);
            orders.discard(trigger, perGroup);
            return rate;
        });
    }

    /** A broker that falls behind leaves the writers more of the cores, so each row also says how far behind it was. */
    private void withBroker(Parley broker, int writers) {
        Map<OrderTrigger, List<Double>> behind = new EnumMap<>(OrderTrigger.class);
        List<OrderTrigger> triggers = List.of(POST, DIALOG, OUTBOX);
        List<Contender> contenders = triggers.stream()
                .map(trigger ->
                        drained(broker, trigger, writers, behind.computeIfAbsent(trigger, key -> new ArrayList<>())))
                .toList();
        List<JsonObjectBuilder> compared = compare("drained", writers, contenders);
        behind.forEach((trigger, percents) -> {
            long percent =
                    Math.round(Figures.median(percents.subList(percents.size() - plan.rounds(), percents.size())));
            System.out.printf("  %-36s %6d%% still waited when the writers had finished%n", trigger.label, percent);
            rows.add(compared.get(triggers.indexOf(trigger)).add("percentWaiting", percent));
        });
    }

    private Contender drained(Parley broker, OrderTrigger trigger, int writers, List<Double> percentsWaiting) {
        return orders.contender(trigger.label, trigger, perGroup -> {
            int count = perGroup * Payload.GROUPS;
            FutureTask<Tally> poller = new FutureTask<>(new OutboxPoller(postgres, new Tally(perGroup), count));
            if (trigger == OUTBOX) {
                Thread thread = new Thread(poller, "outbox poller");
                thread.setDaemon(true);
                thread.start();
            }
            double rate = orders.write(OWNER, perGroup, writers);
            percentsWaiting.add(100.0 * orders.waiting(trigger) / trigger.rowsPerOrder / count);
            if (trigger == OUTBOX) {
                poller.get(2, TimeUnit.MINUTES).check();
            } else {
                OrderListener listener = new OrderListener(trigger);
                try (Parley.Listening listening = listener.listen(broker, 8, 1000)) {
                    listener.await(count);
                }
                listener.check(perGroup);
            }
            return rate;
        });
    }

    private List<JsonObjectBuilder> compare(String title, int writers, List<Contender> contenders) {
        plan.warmingUpAtMost(6).warmUp(contenders);
        List<JsonObject> compared = plan.compare("Inserts, " + title + ", " + writers + " writer(s)", contenders);
        compared.subList(0, compared.size() - 1)
                .forEach(row -> System.out.printf(
                        Locale.ROOT,
                        "  %-36s %7.2f x the plain outbox%n",
                        row.getString("contender"),
                        row.getJsonNumber("ratio").doubleValue()));
        return compared.stream()
                .map(row -> Json.createObjectBuilder(row).add("case", title).add("writers", writers))
                .toList();
    }

    private Parley openBroker() {
        return Parley.open(Map.of("store", postgres.url(), "user", OWNER));
    }
}
