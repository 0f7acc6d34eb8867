package dev.parley.admin.socket;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.command.Commands;
import dev.parley.admin.terminal.Terminal;
import dev.parley.runtime.Parley;
import dev.parley.testing.CappedHeap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The command line, and a broker that is running. */
@CappedHeap
@Timeout(120)
class SocketLimitsTest {

    @TempDir
    Path store;

    private Parley broker;

    @BeforeEach
    void open() {
        broker = Parley.open(store);
    }

    @AfterEach
    void close() {
        broker.close();
    }

    @Test
    void aClientPastTheLimitIsToldSoUntilAnotherLeaves() throws IOException {
        List<FrameChannel> idle = new ArrayList<>();
        while (idle.size() < 64) {
            FrameChannel client = new SocketFile(store).connect().orElseThrow();
            idle.add(client);
            client.send(new FrameChannel.Frame("hello", "2", "a test"));
            assertThat(client.receive().kind()).isEqualTo("hello");
        }
        String script = script("PRINT 'served'");
        assertThat(run(script, InputStream.nullInputStream())).contains("its limit of 64 commands");

        idle.get(0).close();

        await().atMost(Duration.ofMinutes(1))
                .until(() -> run(script, InputStream.nullInputStream()).contains("served"));
        for (FrameChannel client : idle) {
            client.close();
        }
    }

    @Test
    void theLargestScriptFitsAFrameAndALargerOneIsRefused() throws IOException {
        String largest = "PRINT 'served' --" + "x".repeat((8 << 20) - 17);

        assertThat(run(script(largest), InputStream.nullInputStream())).isEqualTo("served\n");
        assertThat(run(script(largest + "x"), InputStream.nullInputStream())).contains("limit of 8 MiB");
    }

    @Test
    void anEndlessLineIsRefused() {
        InputStream endless = new InputStream() {
            @Override
            public int read() {
                return 'x';
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                Arrays.fill(bytes, offset, offset + length, (byte) read());
                return length;
            }
        };
        assertThat(run("-", endless)).contains("The line is longer than the limit of 8 MiB");
    }

    @Test
    void aFrameThatAnnouncesTooMuchEndsItsConnectionAtOnce() throws IOException {
        for (int[] start : new int[][] {{9 << 20}, {-1}, {0, 100_001}}) {
            try (SocketChannel client = SocketChannel.open(UnixDomainSocketAddress.of(new SocketFile(store).path()))) {
                ByteBuffer bytes = ByteBuffer.allocate(start.length * Integer.BYTES);
                bytes.asIntBuffer().put(start);
                client.write(bytes);

                assertThatThrownBy(new FrameChannel(client)::receive).hasMessageContaining("closed the connection");
            }
        }
    }

    private String script(String text) throws IOException {
        return Files.writeString(store.resolve("script.sql"), text).toString();
    }

    /** All that the command writes. */
    private String run(String script, InputStream input) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Commands.execute(new Terminal(input, out, out, false), "run", "--store", store.toString(), script);
        return out.toString(UTF_8);
    }
}
