package dev.parley.it.shop;

import static org.awaitility.Awaitility.await;

import dev.parley.it.server.WildFly;
import dev.parley.it.telemetry.Collector;
import dev.parley.it.telemetry.Subsystems;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.awaitility.core.ConditionTimeoutException;

/** Shows the shop's conversations, kills the server in the midst of them, and checks that nothing was lost. */
public final class Demo {
    private static final int ORDERS_BEFORE_KILL = 100;
    private static final int EXCERPT = 10;

    private final WildFly server;
    private final Shop shop;
    private int seen;

    private Demo(WildFly server) {
        this.server = server;
        heading("Starting a stock WildFly with parley.rar and parley-shop.war");
        shop = new Shop(server);
        say("The shop is at " + server.http().uri(Shop.ORDERS));
    }

    public static void main(String[] args) {
        boolean sound;
        try (Collector collector = Boolean.getBoolean("demo.tracing") ? new Collector() : null;
                WildFly server = new WildFly("demo")) {
            if (collector != null) {
                heading("Adding the subsystems for telemetry, with a collector at " + collector.address() + "/traces");
                Subsystems.add(server.start(), collector);
                server.stop();
            }
            // H2 rolls back one abandoned transaction per recovery pass, so the passes come often.
            server.fastRecovery().property("RecoveryEnvironmentBean.periodicRecoveryPeriod", 1);
            Optional<Console> console =
                    Boolean.getBoolean("demo.keep") ? Optional.of(new Console(server)) : Optional.empty();
            Demo demo = new Demo(server);
            sound = demo.run();
            if (collector != null) {
                demo.trace(collector);
            }
            console.ifPresent(kept -> keepRunning(server, kept));
            server.stop();
            say("The server has stopped. Its log is in " + server.directory().resolve("log"));
        }
        System.exit(sound ? 0 : 1);
    }

    private static void keepRunning(WildFly server, Console console) {
        heading("The shop and the console keep running until Ctrl-C");
        say("Shop:     " + server.http().uri(Shop.ORDERS));
        say("Console:  " + console.address());
        say("Token:    " + console.token());
        say("To order: curl " + server.http().uri(Shop.ORDERS)
                + " -H 'Content-Type: application/json' -d '{\"sku\": \"BOOK\", \"quantity\": 1}'");
        await().forever().pollInterval(Duration.ofSeconds(1)).until(() -> !server.isRunning());
    }

    private boolean run() {
        follow("A book: one order, two dialogs, one conversation group", "BOOK", "CONFIRMED");
        follow("A unicorn: inventory ends its dialog with an error", "UNICORN", "REJECTED");
        follow("A piano: the card is declined, so the reservation is undone", "PIANO", "releases");
        crash();
        return audit(recover());
    }

    private void follow(String title, String sku, String lastAction) {
        heading(title);
        shop.place(sku, 1);
        await(title).atMost(WildFly.PATIENCE).until(() -> {
            List<Shop.Step> steps = newSteps();
            steps.forEach(Demo::show);
            return steps.stream().anyMatch(step -> step.action().startsWith(lastAction));
        });
    }

    private void trace(Collector collector) {
        heading("The trace of one more book");
        String order = shop.place("BOOK", 1);
        // The last two of its six deliveries are those of EndDialog.
        await("the trace")
                .atMost(WildFly.PATIENCE)
                .until(
                        () -> collector.tracesOfGroup(order).stream()
                                .flatMap(trace -> collector.tree(trace).stream())
                                .toList(),
                        lines -> lines.stream()
                                        .filter(line -> line.matches(" *process \\S+"))
                                        .count()
                                == 6)
                .forEach(Demo::say);
    }

    private void crash() {
        heading("Four customers order books as fast as they can");
        shop.killAfter(ORDERS_BEFORE_KILL);
        List<Shop.Step> steps = newSteps();
        int skipped = Math.max(0, steps.size() - EXCERPT);
        say("... " + skipped + " steps, then");
        steps.stream().skip(skipped).forEach(Demo::show);

        Set<String> unfinished = new HashSet<>(shop.accepted());
        shop.steps().stream().filter(Shop.Step::isVerdict).forEach(step -> unfinished.remove(step.order()));
        heading("kill -9 " + server.pid());
        say(shop.accepted().size() + " orders were accepted, and " + unfinished.size() + " of them are in mid-flight");
    }

    /** Waits for the database to come right, and returns what is wrong with it then. */
    private List<String> recover() {
        heading("Restarting: the conversations go on where they were");
        server.start();
        List<Shop.Step> steps = new ArrayList<>();
        try {
            await().atMost(Duration.ofSeconds(90))
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> {
                        boolean settled = shop.faults().isEmpty();
                        List<Shop.Step> next = newSteps();
                        next.stream().limit(Math.max(0, EXCERPT - steps.size())).forEach(Demo::show);
                        steps.addAll(next);
                        return settled;
                    });
        } catch (ConditionTimeoutException unsettled) {
            say("Gave up waiting");
        }
        if (steps.size() > EXCERPT) {
            say("... and " + (steps.size() - EXCERPT) + " more steps");
        }
        return shop.faults();
    }

    private boolean audit(List<String> faults) {
        heading("Checking the shop's database, including any order that was stored as the kill cut off its answer");
        shop.totals().forEach(Demo::say);
        faults.forEach(Demo::say);
        heading(
                faults.isEmpty()
                        ? "OK: each of the " + shop.accepted().size() + " accepted orders was handled exactly once"
                        : "FAILED: the database shows " + faults.size() + " fault(s)");
        return faults.isEmpty();
    }

    private List<Shop.Step> newSteps() {
        List<Shop.Step> all = shop.steps();
        List<Shop.Step> fresh = all.subList(seen, all.size());
        seen = all.size();
        return fresh;
    }

    private static void show(Shop.Step step) {
        say("%s  %-9s  %s".formatted(step.order().substring(step.order().length() - 8), step.service(), step.action()));
    }

    private static void heading(String text) {
        System.out.println();
        System.out.println(text);
    }

    private static void say(String text) {
        System.out.println("  " + text);
    }
}
