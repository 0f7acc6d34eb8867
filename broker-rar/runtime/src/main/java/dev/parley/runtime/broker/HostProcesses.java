package dev.parley.runtime.broker;

import dev.parley.engine.poison.UncleanStops;
import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.Optional;

/**
 * Identifies a process by its id, its start time and its host. The id alone is not enough, since the system reuses it.
 */
final class HostProcesses implements UncleanStops.Processes {

    /** The JVM names itself {@code id@host}. */
    private static final String HOST =
            ManagementFactory.getRuntimeMXBean().getName().replaceFirst("^\\d+", "");

    @Override
    public String self() {
        return nameOf(ProcessHandle.current());
    }

    @Override
    public Optional<Boolean> isRunning(String process) {
        if (!process.endsWith(HOST)) {
            return Optional.empty();
        }
        long id = Long.parseLong(process.substring(0, process.indexOf('/')));
        return Optional.of(ProcessHandle.of(id).map(HostProcesses::nameOf).equals(Optional.of(process)));
    }

    private static String nameOf(ProcessHandle process) {
        return process.pid() + "/"
                + process.info().startInstant().orElse(Instant.EPOCH).getEpochSecond() + HOST;
    }
}
