package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.BrokerException;
import dev.parley.DialogState;
import dev.parley.admin.BrokerRepairs;
import dev.parley.admin.BulkEnd;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.ParkedGroup;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** An operator who makes repairs at random, and tells the ledger what each has answered. */
final class Repairer {
    private static final List<DialogState> OPEN_STATES = List.of(
            DialogState.CONVERSING, DialogState.CONVERSING, DialogState.DISCONNECTED_INBOUND, DialogState.ERROR);

    private final Model model;

    Repairer(Model model) {
        this.model = model;
    }

    void step(SimulatedBroker broker) {
        int choice = model.random().nextInt(20);
        try {
            if (choice < 14) {
                repairParked(broker);
            } else if (choice < 16) {
                discardSkipped(broker);
            } else if (choice < 19) {
                String queue = model.any(List.of("Requests", "Replies", "Spare", JmsApplication.QUEUE));
                model.trace().accept(broker + " enables " + queue);
                broker.engine.repairs().enableQueue(queue);
            } else {
                endDialogs(broker);
            }
        } catch (BrokerException e) {
            // An open transaction holds the group.
            assertThat(e.errorNumber())
                    .as("%s", e)
                    .isIn(BrokerException.LOCK_TIMEOUT, BrokerException.TRANSACTION_STATE);
        }
    }

    static void retryAll(SimulatedBroker broker) {
        parked(broker).forEach(group -> broker.engine.repairs().retry(group.id()));
    }

    private void repairParked(SimulatedBroker broker) {
        List<ParkedGroup> parked = parked(broker);
        if (parked.isEmpty()) {
            return;
        }
        ParkedGroup group = model.any(parked);
        BrokerRepairs repairs = broker.engine.repairs();
        String repair = model.any(List.of("retries", "skips", "ends"));
        model.trace().accept(broker + " " + repair + " a parked group of " + group.service());
        try {
            switch (repair) {
                case "retries" -> repairs.retry(group.id());
                case "skips" -> model.ledger().repaired(repairs.skip(group.id(), group.messageId()), false);
                default ->
                    model.ledger()
                            .repaired(
                                    repairs.endDialog(group.id(), group.messageId(), Application.ERROR_CODE, "no"),
                                    true);
            }
        } catch (BrokerException e) {
            if (!e.getMessage().contains("has gone")) {
                throw e;
            }
            repairs.retry(group.id());
        }
    }

    private void discardSkipped(SimulatedBroker broker) {
        KeptMessages kept = model.ledger().keptOn(broker);
        if (!kept.skipped().isEmpty()) {
            UUID id = model.any(kept.skipped());
            model.trace().accept(broker + " discards a skipped message");
            assertThat(broker.engine.repairs().discardSkipped(id)).isTrue();
            assertThat(broker.engine.repairs().discardSkipped(id)).isFalse();
            kept.discarded(id);
            model.ledger().toldToOperator(1);
        }
    }

    private void endDialogs(SimulatedBroker broker) {
        DialogState state = model.any(OPEN_STATES);
        String service = model.any(List.of("Client", "Server")) + broker;
        Side.End how = model.any(List.of(Side.End.PLAIN, Side.End.ERROR, Side.End.CLEANUP));
        boolean discards = model.random().nextBoolean();
        BulkEnd order = broker.engine.repairs().endDialogs(Set.of(state)).ofService(service);
        order = switch (how) {
            case ERROR -> order.withError(Application.ERROR_CODE, "no");
            case CLEANUP -> order.withCleanup();
            default -> order;
        };
        model.ledger().audit();
        List<EndpointInfo> chosen = broker.engine.views().endpoints().stream()
                .filter(endpoint ->
                        endpoint.state() == state && endpoint.service().equals(service))
                .toList();
        BulkEnd.Progress result = (discards ? order.discardingMessages() : order).run(progress -> {});
        Map<UUID, DialogState> after = states(broker);
        List<Side> ended = chosen.stream()
                .filter(endpoint -> Side.isEnded(after.getOrDefault(endpoint.handle(), DialogState.CLOSED)))
                .map(endpoint -> model.sides().of(endpoint.conversationId(), endpoint.isInitiator()))
                // A reminder is listed too, and goes with the last dialog of its group.
                .filter(Objects::nonNull)
                .toList();
        model.trace()
                .accept("%s ends %s in bulk: %s, discarding %s"
                        .formatted(broker, ended, how, discards ? result.discarded() : "none"));
        assertThat(result.ended())
                .as("the dialogs ended")
                .isBetween(ended.stream().filter(side -> !side.dropped).count(), (long) ended.size());
        ended.forEach(side -> side.committed.endByOperator(how, discards));
        model.ledger().toldToOperator(result.discarded());
        model.ledger().audit();
    }

    private static Map<UUID, DialogState> states(SimulatedBroker broker) {
        return broker.engine.views().endpoints().stream()
                .collect(Collectors.toMap(EndpointInfo::handle, EndpointInfo::state));
    }

    private static List<ParkedGroup> parked(SimulatedBroker broker) {
        return broker.engine.views().parkedGroups().stream().toList();
    }
}
