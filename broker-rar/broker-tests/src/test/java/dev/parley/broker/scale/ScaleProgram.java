package dev.parley.broker.scale;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.admin.EndpointInfo;
import dev.parley.runtime.Parley;
import dev.parley.testing.broker.BrokerTest;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** A program that fills a broker or drains it, and checks all that it finds. It prints its seconds and its live heap. */
final class ScaleProgram {
    private static final int BATCH = 50;
    private static final int MESSAGES_PER_DIALOG = 20;

    private final Parley broker;
    private final BrokerSession session;
    private final int size;

    private ScaleProgram(Parley broker, int size) {
        this.broker = broker;
        this.size = size;
        session = broker.createSession();
    }

    /** Takes {@code fill} or {@code drain}, and the size. The settings are system properties. */
    public static void main(String[] arguments) {
        long start = System.nanoTime();
        try (Parley broker = Parley.open(Map.of())) {
            ScaleProgram program = new ScaleProgram(broker, Integer.parseInt(arguments[1]));
            if (arguments[0].equals("fill")) {
                program.fill();
            } else {
                program.drain();
            }
            System.gc();
            System.out.printf(
                    "%s %d: %.1f s, %d s of CPU in this JVM, %d MiB of live heap%n",
                    arguments[0],
                    program.size,
                    (System.nanoTime() - start) / 1e9,
                    ProcessHandle.current()
                            .info()
                            .totalCpuDuration()
                            .orElseThrow()
                            .toSeconds(),
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20);
        }
    }

    /**
     * Stores idle dialogs, each with both of its sides. Then stores waiting messages: half on one dialog, and half
     * spread over many.
     */
    private void fill() {
        broker.applyDefinitions(BrokerTest.SERVICES);
        for (int done = 0; done < size; done += BATCH) {
            repeat(BATCH, i -> begin("Neighbour").send("Request", "hello"));
            repeat(BATCH, i -> assertThat(take("ServerQueue")).hasSize(1));
        }
        Dialog deep = begin("Client");
        repeat(size / 2, i -> deep.send("Request", body(deep, i)));
        repeat(size / 2 / MESSAGES_PER_DIALOG, i -> {
            Dialog dialog = begin("Client");
            IntStream.range(0, MESSAGES_PER_DIALOG).forEach(n -> dialog.send("Request", body(dialog, n)));
        });
    }

    private void drain() {
        Map<UUID, Integer> expected = new HashMap<>();
        int received = 0;
        for (List<ReceivedMessage> messages = nextMessages(); !messages.isEmpty(); messages = nextMessages()) {
            for (ReceivedMessage message : messages) {
                int number = expected.merge(message.dialog().conversationId(), 1, Integer::sum) - 1;
                assertThat(message.text()).isEqualTo(body(message.dialog(), number));
                received++;
            }
        }
        assertThat(received).isEqualTo(size);

        int dialogs = size + expected.size();
        Iterator<EndpointInfo> targets =
                broker.views().endpoints().ofService("Server").stream().iterator();
        repeat(dialogs, i -> session.resume(targets.next().handle()).end());
        repeat(dialogs, i -> {
            ReceivedMessage end = take("ClientQueue").get(0);
            assertThat(end.kind()).isEqualTo(MessageKind.END_DIALOG);
            end.dialog().end();
        });
        await().untilAsserted(() ->
                assertThat(broker.views().endpoints().page(1).rows()).isEmpty());
    }

    private List<ReceivedMessage> nextMessages() {
        return session.receive("ServerQueue").top(BATCH).messages();
    }

    private List<ReceivedMessage> take(String queue) {
        return session.receive(queue).waitUpTo(Duration.ofMinutes(1)).messages();
    }

    private Dialog begin(String from) {
        return session.dialog().from(from).to("Server").on("Talk").begin();
    }

    private void repeat(int times, IntConsumer step) {
        for (int from = 0; from < times; from += BATCH) {
            session.begin();
            IntStream.range(from, Math.min(times, from + BATCH)).forEach(step);
            session.commit();
        }
    }

    /** 1 KiB that follows from the dialog and the number. */
    private static String body(Dialog dialog, int number) {
        byte[] bytes = new byte[768];
        new Random(dialog.conversationId().getLeastSignificantBits() + number).nextBytes(bytes);
        return Base64.getEncoder().encodeToString(bytes);
    }
}
