package dev.parley.postgres.cluster;

import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A broker's notification channel, as one node uses it. A payload is the sender and then service ids. */
public record NotificationChannel(String name, String sender) {

    public static NotificationChannel of(UUID broker) {
        return new NotificationChannel(
                "parley_" + broker.toString().replace("-", ""),
                UUID.randomUUID().toString());
    }

    String payload(List<Integer> services) {
        return services.stream().map(String::valueOf).collect(Collectors.joining(" ", sender + " ", ""));
    }

    /** Empty for this node's own notifications, as it has signalled those itself. */
    List<Integer> servicesIn(String payload) {
        return payload.startsWith(sender)
                ? List.of()
                : Stream.of(payload.split(" ", -1))
                        .skip(1)
                        .filter(word -> word.matches("[0-9]{1,10}") && Long.parseLong(word) <= Integer.MAX_VALUE)
                        .map(Integer::valueOf)
                        .toList();
    }
}
