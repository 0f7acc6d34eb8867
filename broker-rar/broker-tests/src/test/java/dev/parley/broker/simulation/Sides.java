package dev.parley.broker.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** The model's dialogs. */
final class Sides {
    private final List<Side> all = new ArrayList<>();
    private final Map<UUID, Side> initiators = new HashMap<>();
    private final Map<UUID, Side> targets = new LinkedHashMap<>();

    void add(Side initiator, Side target) {
        initiator.far = target;
        target.far = initiator;
        initiator.possibleTargets.add(target);
        all.addAll(List.of(initiator, target));
        initiators.put(initiator.conversation, initiator);
        targets.put(initiator.conversation, target);
    }

    Side of(UUID conversation, boolean initiator) {
        return (initiator ? initiators : targets).get(conversation);
    }

    Stream<Side> stream() {
        return all.stream();
    }

    /** A change of definitions may fail any dialog that has a side on the broker. */
    void markMaybeFailed(SimulatedBroker broker) {
        all.forEach(side -> side.maybeFailed |= side.simulated.equals(broker) || side.far.simulated.equals(broker));
    }

    void dropped(String service) {
        all.forEach(side -> side.dropped |= side.service.equals(service));
    }

    /** After NEW_BROKER, a first message that is still on its way opens its dialog afresh. */
    void forgot(SimulatedBroker simulated) {
        all.forEach(side -> side.removedByNewBroker |= side.simulated.equals(simulated));
        targets.replaceAll(
                (conversation, target) -> target.simulated.equals(simulated) && !target.far.simulated.equals(simulated)
                        ? target.successor()
                        : target);
        targets.values().stream().filter(target -> !all.contains(target)).forEach(all::add);
    }
}
