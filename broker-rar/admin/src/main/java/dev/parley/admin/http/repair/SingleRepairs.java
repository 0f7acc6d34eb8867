package dev.parley.admin.http.repair;

import static java.util.Map.entry;

import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.RequestArguments;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The repairs of one queue, group, message or branch. */
final class SingleRepairs {

    private enum Outcome {
        COMMIT,
        ROLLBACK
    }

    private SingleRepairs() {}

    static Map<String, Repair> byName() {
        return Map.ofEntries(
                entry(
                        "enable-queue",
                        plain(Set.of("queue"), (repairs, given) -> repairs.enableQueue(given.required("queue")))),
                entry("retry", plain(Set.of("group"), (repairs, given) -> repairs.retry(given.requiredId("group")))),
                entry(
                        "skip",
                        settingAside(
                                Set.of("group", "message"),
                                call -> call.repairs()
                                        .skip(
                                                call.given().requiredId("group"),
                                                call.given().requiredId("message")))),
                entry(
                        "end-parked",
                        settingAside(Set.of("group", "message", "code", "description"), SingleRepairs::endParked)),
                entry(
                        RepairRoutes.RESEND,
                        settingAside(Set.of("id", "oneWay", "sequence", RepairRoutes.BODY), SingleRepairs::resend)),
                entry(
                        "discard-skipped",
                        plain(
                                Set.of("id"),
                                (repairs, given) -> requireFound(
                                        repairs.discardSkipped(given.requiredId("id")), "skipped message"))),
                entry(
                        "unlock",
                        plain(Set.of("group"), (repairs, given) -> repairs.rollBackHolder(given.requiredId("group")))),
                entry(
                        "force-branch",
                        plain(
                                Set.of("branch", "outcome"),
                                (repairs, given) -> repairs.forceBranch(
                                        given.required("branch"),
                                        given.choice("outcome", Outcome.class) == Outcome.COMMIT))),
                entry(
                        "forget-branch",
                        plain(
                                Set.of("branch"),
                                (repairs, given) -> requireFound(
                                        repairs.forgetBranch(given.required("branch")), "forced branch"))));
    }

    private static Repair plain(Set<String> arguments, BiConsumer<BrokerRepairs, RequestArguments> act) {
        return new Repair(arguments, call -> {
            act.accept(call.repairs(), call.given());
            return Map.of();
        });
    }

    /** A repair that sets a message aside, and answers with the id under which it is kept. */
    private static Repair settingAside(Set<String> arguments, Function<Repair.Call, UUID> act) {
        return new Repair(arguments, call -> Map.of("skipped", act.apply(call)));
    }

    private static UUID endParked(Repair.Call call) {
        RequestArguments given = call.given();
        return call.repairs()
                .endDialog(
                        given.requiredId("group"),
                        given.requiredId("message"),
                        call.errorCode(),
                        given.required("description"));
    }

    private static UUID resend(Repair.Call call) {
        RequestArguments given = call.given();
        String encoded = call.body()
                .orElseThrow(() -> given.values().wrong(RepairRoutes.BODY, "is missing. Give the new body in Base64"));
        byte[] body;
        try {
            body = Base64.getDecoder().decode(encoded);
        } catch (IllegalArgumentException e) {
            throw given.values()
                    .wrong(RepairRoutes.BODY, "is not Base64. Encode the new body on one line, as base64 -w0 does");
        }
        UUID id = given.requiredId("id");
        return given.text("sequence").isPresent()
                ? call.repairs().resend(id, given.requiredNumber("sequence"), body)
                : call.repairs().resend(id, body, given.values().flag("oneWay", false));
    }

    private static void requireFound(boolean found, String noun) {
        if (!found) {
            throw new HttpStatusException(404, "There is no such " + noun + ". It may have been removed already.");
        }
    }
}
