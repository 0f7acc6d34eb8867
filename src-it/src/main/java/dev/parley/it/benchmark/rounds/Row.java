package dev.parley.it.benchmark.rounds;

import jakarta.json.Json;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A scenario at one number of readers: Parley against the best of the Artemis journals. */
public record Row(String scenario, int readers, Contender parley, List<Contender> artemis) {
    /** The order of the warm-up. Artemis's journals share their code, so Parley gets one turn for each of them. */
    public Stream<Contender> rehearsals() {
        return artemis.stream().flatMap(journal -> Stream.of(parley, journal));
    }

    public List<Contender> contenders() {
        return Stream.concat(Stream.of(parley), artemis.stream()).toList();
    }

    public JsonObject toJson() {
        return Json.createObjectBuilder()
                .add("scenario", scenario)
                .add("readers", readers)
                .add("parley", Math.round(parley.median()))
                .add("artemis", Math.round(bestArtemis()))
                .add("ratio", ratio())
                .build();
    }

    /** Prints the rates, and returns them with their spread. */
    public List<JsonObject> report() {
        System.out.printf(
                Locale.ROOT, "%n%s, %d reader(s): Parley runs at %.2f x Artemis%n", scenario, readers, ratio());
        return contenders().stream()
                .map(contender -> contender
                        .report()
                        .add("case", scenario)
                        .add("readers", readers)
                        .build())
                .toList();
    }

    double ratio() {
        return Figures.ratio(parley.median(), bestArtemis());
    }

    private double bestArtemis() {
        return artemis.stream().mapToDouble(Contender::median).max().orElseThrow();
    }
}
