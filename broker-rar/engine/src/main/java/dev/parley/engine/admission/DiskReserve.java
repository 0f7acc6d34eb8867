package dev.parley.engine.admission;

import dev.parley.engine.model.DiskSpace;
import dev.parley.engine.model.Volume;

/**
 * How much of the store's disk should stay free. The reserve grows with the messages that wait, so it suits a disk of any
 * size, and the warning always comes before the refusal.
 */
public final class DiskReserve {

    /** Roughly what a message's row and index entries take, so that empty messages count too. */
    private static final int ROW_BYTES = 200;

    private static final long ENOUGH_FOR_A_SMALL_STORE = 2L << 30;

    private DiskReserve() {}

    /** The transmission queue may take nine tenths of what it has and what is free together. */
    static boolean allowsTransmission(DiskSpace disk, Volume waiting, Volume more) {
        return onDisk(waiting.plus(more)) <= (onDisk(waiting) + disk.free()) / 10 * 9;
    }

    /** Whether to warn, given all that waits in the broker. */
    public static boolean isLow(DiskSpace disk, Volume waiting) {
        return disk.free() < Math.max(Math.min(disk.total() / 10, ENOUGH_FOR_A_SMALL_STORE), onDisk(waiting) / 4);
    }

    private static long onDisk(Volume volume) {
        return volume.bytes() + ROW_BYTES * volume.messages();
    }
}
