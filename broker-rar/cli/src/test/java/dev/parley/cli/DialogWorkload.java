package dev.parley.cli;

import static dev.parley.cli.BrokerProcesses.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs dialogs between two services, and checks what must hold of them despite kills and network faults. */
final class DialogWorkload {

    private static final String ERROR = "WITH ERROR = 7 DESCRIPTION = 'No'";

    private final ScriptedService initiator;
    private final ScriptedService target;
    private final List<FaultyProxy> proxies;
    private final List<String> dialogs;

    DialogWorkload(ScriptedService initiator, ScriptedService target, List<FaultyProxy> proxies) {
        this.initiator = initiator;
        this.target = target;
        this.proxies = proxies;
        dialogs = Stream.generate(() -> initiator.begin(target)).limit(7).toList();
        dialogs.forEach(dialog -> initiator.send(dialog, 1));
        awaitDelivery();
    }

    /** Kills a process while messages are part of the way across in both directions. */
    void killInTransit(BrokerProcess victim) {
        proxies.forEach(proxy -> proxy.holdAfter(100_000));
        for (String dialog : dialogs) {
            initiator.send(dialog, 25);
            target.send(dialog, 25);
        }
        eventually(() -> assertThat(proxies).anyMatch(FaultyProxy::isHolding));
        for (ScriptedService side : List.of(initiator, target)) {
            assertThat(side.receive().node.count("sys.transmission_queue")).isPositive();
        }
        victim.kill();
        proxies.forEach(FaultyProxy::release);
    }

    void awaitDelivery() {
        receiveUntil(() -> target.received().equals(initiator.sent())
                && initiator.received().equals(target.sent()));
    }

    /** Ends the dialogs in every order, and checks that nothing is left. */
    void endInEveryOrder() {
        awaitDelivery();
        String unheardOf = initiator.begin(target);
        proxies.forEach(proxy -> proxy.holdAfter(0));
        initiator.send(unheardOf, 3);
        initiator.end(unheardOf, "");
        endAtOnce(dialogs.get(0), "", "");
        endAtOnce(dialogs.get(1), ERROR, ERROR);
        endAtOnce(dialogs.get(2), "", ERROR);
        proxies.forEach(FaultyProxy::release);

        follow(target, unheardOf, "EndDialog");
        endInTurn(dialogs.get(3), initiator, "", target);
        endInTurn(dialogs.get(4), target, "", initiator);
        endInTurn(dialogs.get(5), initiator, ERROR, target);
        endInTurn(dialogs.get(6), target, ERROR, initiator);

        assertThat(target.received()).isEqualTo(initiator.sent());
        assertThat(initiator.received()).isEqualTo(target.sent());
        awaitNothingLeft();
    }

    private void awaitNothingLeft() {
        for (ScriptedService side : List.of(initiator, target)) {
            eventually(() -> assertThat(side.node.run("""
                    SELECT message_type_name, transmission_status FROM sys.transmission_queue
                    SELECT conversation_id, state_desc FROM sys.conversation_endpoints
                    SELECT message_type_name FROM %sQueue
                    """.formatted(side.service)))
                    .as("what is left at %s of %s", side.service, dialogs)
                    .isEmpty());
        }
    }

    private void endAtOnce(String dialog, String initiatorsWay, String targetsWay) {
        initiator.end(dialog, initiatorsWay);
        target.end(dialog, targetsWay);
    }

    private void endInTurn(String dialog, ScriptedService first, String options, ScriptedService second) {
        if (options.isEmpty()) {
            first.send(dialog, 2);
        }
        first.end(dialog, options);
        follow(second, dialog, options.isEmpty() ? "EndDialog" : "Error");
    }

    private void follow(ScriptedService side, String dialog, String ending) {
        receiveUntil(() -> side.farEnding(dialog).isPresent());
        assertThat(side.farEnding(dialog)).contains(ending);
        side.end(dialog, "");
    }

    /** A message out of order must fail the test at once. Awaitility would retry a failed assertion. */
    private void receiveUntil(BooleanSupplier condition) {
        BrokerProcesses.patiently().until(() -> {
            initiator.receive();
            target.receive();
            return condition.getAsBoolean();
        });
    }
}
