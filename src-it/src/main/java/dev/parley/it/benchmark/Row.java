package dev.parley.it.benchmark;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A scenario at one number of readers: Parley against the best of the Artemis journals. */
record Row(String scenario, int readers, Contender parley, List<Contender> artemis) {
    List<Contender> contenders() {
        return Stream.concat(Stream.of(parley), artemis.stream()).toList();
    }

    JsonObject toJson() {
        return Json.createObjectBuilder()
                .add("scenario", scenario)
                .add("readers", readers)
                .add("parley", Math.round(parley.median()))
                .add("artemis", Math.round(bestArtemis()))
                .add("ratio", ratio())
                .build();
    }

    void print() {
        System.out.printf(
                Locale.ROOT, "%n%s, %d reader(s): Parley runs at %.2f x Artemis%n", scenario, readers, ratio());
        contenders().forEach(contender -> System.out.println("  " + contender));
    }

    private double ratio() {
        return Math.round(100 * parley.median() / bestArtemis()) / 100.0;
    }

    private double bestArtemis() {
        return artemis.stream().mapToDouble(Contender::median).max().orElseThrow();
    }
}
