package dev.parley.cli;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A loopback proxy in front of a broker's nodes, which injects faults into the traffic. The seed fixes where in each
 * connection they fall.
 */
final class FaultyProxy implements AutoCloseable {

    enum Fault {
        CUT,
        DELAY,
        REPEAT,
        CORRUPT,
        /** All that the caller has sent on this connection is sent again on a new one. */
        REPLAY
    }

    private static final List<Fault> FAULTS = List.of(Fault.values());
    private static final int UNLIMITED = Integer.MAX_VALUE;

    private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final List<ByteArrayOutputStream> calls = new CopyOnWriteArrayList<>();
    private final Set<Fault> caused = ConcurrentHashMap.newKeySet();
    private final AtomicInteger faults = new AtomicInteger();
    private final AtomicInteger turn = new AtomicInteger();
    private final Semaphore allowance = new Semaphore(UNLIMITED);
    private final List<Integer> ports;
    private final int bytesBetweenFaults;

    /** If {@code bytesBetweenFaults} is zero, the proxy causes no faults. */
    FaultyProxy(List<Integer> ports, long seed, int bytesBetweenFaults) throws IOException {
        this.ports = ports;
        this.bytesBetweenFaults = bytesBetweenFaults;
        threads.execute(() -> accept(new Random(seed)));
    }

    String address() {
        return "TCP://127.0.0.1:" + port();
    }

    int port() {
        return entrance.getLocalPort();
    }

    /** Closes both ends of every connection. */
    void cutAll() throws IOException {
        for (Socket socket : List.copyOf(sockets)) {
            sockets.remove(socket);
            socket.close();
        }
    }

    /** Lets no more than so many further bytes through to the broker. */
    void holdAfter(int bytes) {
        allowance.drainPermits();
        allowance.release(bytes);
    }

    boolean isHolding() {
        return allowance.hasQueuedThreads();
    }

    void release() {
        holdAfter(UNLIMITED);
    }

    Set<Fault> caused() {
        return caused;
    }

    /** What callers have sent, connection by connection. */
    List<byte[]> capture() {
        return calls.stream().map(ByteArrayOutputStream::toByteArray).toList();
    }

    /** Returns once the broker has read it all, or hung up. */
    void replay(byte[] call) {
        try (Socket broker = dial()) {
            broker.getOutputStream().write(call);
            broker.shutdownOutput();
            broker.getInputStream().readAllBytes();
        } catch (IOException e) {
            System.out.println("A replay was cut short: " + e);
        }
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        threads.shutdownNow();
        cutAll();
    }

    private void accept(Random seeds) {
        try {
            while (true) {
                Socket caller = entrance.accept();
                sockets.add(caller);
                caller.setTcpNoDelay(true);
                connect(caller, new Random(seeds.nextLong()), new Random(seeds.nextLong()));
            }
        } catch (IOException | RejectedExecutionException e) {
            System.out.println("The proxy has stopped: " + e);
        }
    }

    private void connect(Socket caller, Random forth, Random back) throws IOException {
        try {
            Socket broker = dial();
            ByteArrayOutputStream call = new ByteArrayOutputStream();
            calls.add(call);
            threads.execute(new Pump(caller, broker, forth, call, allowance));
            threads.execute(new Pump(broker, caller, back, new ByteArrayOutputStream(), new Semaphore(UNLIMITED)));
        } catch (IOException down) {
            caller.close();
        }
    }

    /** As a load balancer does, it takes the nodes in turn. */
    private Socket dial() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), ports.get(turn.getAndIncrement() % ports.size()));
        sockets.add(socket);
        socket.setTcpNoDelay(true);
        return socket;
    }

    /** One direction of one connection. */
    private final class Pump implements Runnable {
        private final Socket from;
        private final Socket to;
        private final Random random;
        private final ByteArrayOutputStream said;
        private final Semaphore allowed;

        Pump(Socket from, Socket to, Random random, ByteArrayOutputStream said, Semaphore allowed) {
            this.from = from;
            this.to = to;
            this.random = random;
            this.said = said;
            this.allowed = allowed;
        }

        @Override
        public void run() {
            try (from;
                    to) {
                byte[] buffer = new byte[16 << 10];
                int untilFault = nextGap();
                int count;
                while ((count = from.getInputStream().read(buffer, 0, Math.min(buffer.length, untilFault))) > 0) {
                    allowed.acquire(count);
                    byte[] bytes = Arrays.copyOf(buffer, count);
                    said.write(bytes);
                    untilFault -= count;
                    if (untilFault == 0) {
                        untilFault = nextGap();
                        misbehave(bytes);
                    }
                    to.getOutputStream().write(bytes);
                }
            } catch (IOException | InterruptedException | RejectedExecutionException e) {
                System.out.println("A connection through " + address() + " has ended: " + e);
            }
        }

        private int nextGap() {
            return bytesBetweenFaults == 0 ? UNLIMITED : 1 + random.nextInt(2 * bytesBetweenFaults);
        }

        /** The kinds take turns, so that a short run has them all. */
        private void misbehave(byte[] bytes) throws IOException, InterruptedException {
            Fault fault = FAULTS.get(faults.getAndIncrement() % FAULTS.size());
            caused.add(fault);
            switch (fault) {
                case CUT -> throw new IOException("cut");
                case DELAY -> Thread.sleep(random.nextInt(400));
                case REPEAT -> to.getOutputStream().write(bytes);
                case CORRUPT -> bytes[bytes.length - 1] ^= (byte) (1 << random.nextInt(8));
                case REPLAY -> {
                    byte[] call = said.toByteArray();
                    threads.execute(() -> replay(call));
                }
            }
            if (fault == Fault.REPEAT || fault == Fault.CORRUPT) {
                // A damaged TLS length leaves the broker waiting for its own, much longer, deadline.
                from.setSoTimeout(1000);
            }
        }
    }
}
