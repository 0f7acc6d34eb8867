package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.Kind;
import dev.parley.engine.admission.DiskReserve;
import dev.parley.engine.admission.QuotaUse;
import dev.parley.engine.catalog.object.DatabaseOptions;
import dev.parley.engine.catalog.object.Queue;
import dev.parley.engine.catalog.object.Quota;
import dev.parley.engine.inspect.MetricsSnapshot;
import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.Volume;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds quotas that are reached or nearly so, and a disk that is filling up. */
record SpaceChecks(MetricsSnapshot figures, String store) {

    private static final double NEARLY_FULL = 0.8;
    private static final long MB = 1 << 20;
    private static final long LARGE_TRANSMISSION_QUEUE = 1024 * MB;

    /**
     * A queue or the transmission queue.
     *
     * @param whenFull what happens once it is full, and what ends that
     * @param altering makes the statement that gives it some options
     */
    private record Holder(String name, QuotaUse use, String whenFull, UnaryOperator<String> altering) {}

    Stream<Fault> faults() {
        List<Holder> holders = holders();
        Optional<Fault> disk = figures.disk().map(space -> disk(space, holders)).orElseGet(this::unseenDisk);
        return Stream.concat(holders.stream().flatMap(holder -> quota(holder).stream()), disk.stream());
    }

    private List<Holder> holders() {
        List<Holder> holders = new ArrayList<>();
        for (MetricsSnapshot.QueueFigures queue : figures.queues()) {
            holders.add(new Holder(
                    "queue " + queue.name(),
                    queue.use(),
                    "a SEND to it is refused, and other brokers keep what they have for it. That passes once its readers catch up.",
                    options -> Queue.altering(queue.name(), options)));
        }
        holders.add(new Holder(
                "the transmission queue",
                figures.transmission().use(),
                "a SEND whose message would wait there is refused, for whichever broker it is. That passes once its messages are delivered.",
                DatabaseOptions::alteringTransmissionQueue));
        return holders;
    }

    private static Optional<Fault> quota(Holder holder) {
        QuotaUse use = holder.use();
        List<Quota.Limit> near = use.quota().limits().stream()
                .filter(limit -> use.hasReached(limit) || use.shareOf(limit) >= NEARLY_FULL)
                .toList();
        if (near.isEmpty()) {
            return Optional.empty();
        }
        boolean full = near.stream().anyMatch(use::hasReached);
        String held = near.stream()
                .map(limit -> limit.of(use.held()) + " of its " + limit)
                .collect(Collectors.joining(" and "));
        return Optional.of(Fault.warning(
                full ? Kind.QUEUE_FULL : Kind.QUEUE_NEARLY_FULL,
                holder.name(),
                "It holds %s%s %s The remedy raises the quota, so first see that the disk has the room."
                        .formatted(held, full ? ", so" : ". Once it is full,", holder.whenFull()),
                Remedy.statement(holder.altering()
                        .apply(near.stream()
                                .map(limit -> raised(limit, use.held()))
                                .collect(Collectors.joining(", "))))));
    }

    /** Twice the limit, or twice what is held if the limit was lowered below that. */
    private static String raised(Quota.Limit limit, Volume held) {
        long most = 2 * Math.max(limit.most(), limit.of(held));
        boolean fits = limit.option() == Quota.Option.MAX_BYTES || most <= Integer.MAX_VALUE;
        return limit.option() + " = " + (fits ? String.valueOf(most) : "UNLIMITED");
    }

    private Optional<Fault> disk(DiskSpace disk, List<Holder> holders) {
        Volume waiting = holders.stream().map(holder -> holder.use().held()).reduce(Volume.NONE, Volume::plus);
        if (!DiskReserve.isLow(disk, waiting)) {
            return Optional.empty();
        }
        Fault fault = Fault.warning(
                Kind.DISK_FILLING,
                "the disk of " + store,
                "It has %s free, of %s. Once it is full, every commit fails, also that of a RECEIVE."
                        .formatted(size(disk.free()), size(disk.total())),
                Remedy.advice(
                        "Enlarge the disk, or remove other files from it, but none of the store's. Let the waiting messages be received or delivered, and bound the queues that grow with MAX_BYTES."));
        return Optional.of(holders.stream()
                .filter(holder -> holder.use().held().bytes() > 0)
                .max(Comparator.comparingLong(holder -> holder.use().held().bytes()))
                .map(largest -> fault.withSentence("Waiting messages take %s, of which %s has the most: %s."
                        .formatted(
                                size(waiting.bytes()),
                                largest.name(),
                                size(largest.use().held().bytes()))))
                .orElse(fault));
    }

    private Optional<Fault> unseenDisk() {
        QuotaUse use = figures.transmission().use();
        if (!use.quota().isUnlimited() || use.held().bytes() < LARGE_TRANSMISSION_QUEUE) {
            return Optional.empty();
        }
        return Optional.of(Fault.warning(
                Kind.DISK_FILLING,
                "the transmission queue",
                "It holds %s and has no quota. Parley cannot see how much space the database's disk has left, so look there. The remedy lets it grow to twice that, and then refuses a SEND that would add to it."
                        .formatted(size(use.held().bytes())),
                Remedy.statement(DatabaseOptions.alteringTransmissionQueue(
                        new Quota.Limit(Quota.Option.MAX_BYTES, 2 * use.held().bytes()).toString()))));
    }

    private static String size(long bytes) {
        return bytes < 1024 * MB
                ? String.format(Locale.ROOT, "%.1f MB", (double) bytes / MB)
                : String.format(Locale.ROOT, "%.1f GB", (double) bytes / MB / 1024);
    }
}
