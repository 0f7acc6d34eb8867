package dev.parley.it.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** WildFly's stock ports, all moved by one offset. */
public record Ports(int offset) {
    /** Kept open, and so locked, for as long as this JVM runs. */
    private static final List<FileChannel> CLAIMS = new ArrayList<>();

    /** Which of the two test JVMs this is. Each has a range of its own. */
    static final int FORK = claimFork();

    private static final int AMQP = 5672;
    private static final int HTTP = 8080;
    private static final int MANAGEMENT = 9990;
    private static final List<Integer> STOCK =
            List.of(3528, 3529, 4712, 4713, AMQP, 8009, HTTP, 8443, MANAGEMENT, 9993);

    /** A stopped server keeps its ports, so that it can be started again. */
    private static final Set<Integer> RESERVED = new HashSet<>();

    /** Finds free ports below the range from which the system gives outgoing connections theirs. */
    public static synchronized Ports reserve() {
        for (int attempt = 0; attempt < 100; attempt++) {
            int offset = ThreadLocalRandom.current().nextInt(10_000, 12_500) + FORK * 9_500;
            List<Integer> ports = STOCK.stream().map(port -> port + offset).toList();
            if (Collections.disjoint(ports, RESERVED) && ports.stream().allMatch(Ports::isFree)) {
                RESERVED.addAll(ports);
                return new Ports(offset);
            }
        }
        throw new IllegalStateException("Found no free ports for WildFly on the loopback interface");
    }

    /** For Parley's AMQP port, which is off unless a test sets it. */
    public int amqp() {
        return AMQP + offset;
    }

    public int http() {
        return HTTP + offset;
    }

    public int management() {
        return MANAGEMENT + offset;
    }

    String jvmOption() {
        return "-Djboss.socket.binding.port-offset=" + offset;
    }

    // Not Surefire's fork number: a parallel build draws those from one pool, so they can be any two.
    private static int claimFork() {
        try {
            for (int fork = 0; fork < 2; fork++) {
                FileChannel claim = FileChannel.open(
                        Build.target().resolve("fork-" + fork + ".lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
                if (claim.tryLock() != null) {
                    CLAIMS.add(claim);
                    return fork;
                }
                claim.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        throw new IllegalStateException("Two JVMs already run servers from " + Build.target() + ". Stop one.");
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
