package dev.parley.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.link.Link;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A plain socket plays a neighbour that does not keep to the protocol. */
class BadInputTest extends NodeFixture {

    private static final byte[] GREETING = Greeting.ours(false).bytes();
    private static final byte[] LOGIN = join(GREETING, frame(0, Frame.Type.ADMIT, join(GREETING, GREETING)));
    private static final byte[] PACKET = frame(1, Frame.Type.PACKET, HELLO);

    private final LoopbackNode bank = node().listen(null);

    static Stream<Arguments> faults() {
        byte[] downgraded = join(new Greeting(1, 2, false).bytes(), GREETING);
        return Stream.of(
                fault("does not speak Parley's protocol", "GET /".getBytes(UTF_8)),
                fault("and the other 2 to 3. Upgrade", new Greeting(2, 3, false).bytes()),
                fault("greetings were altered", GREETING, frame(0, Frame.Type.ADMIT, downgraded)),
                fault("PACKET came before the login", GREETING, frame(0, Frame.Type.PACKET, HELLO)),
                fault("ADMIT came after the login", LOGIN, frame(1, Frame.Type.ADMIT, HELLO)),
                fault("unknown type 9", LOGIN, header(9, 0)),
                fault("262145 bytes, and the limit is 262144", LOGIN, header(4, Link.LARGEST_PACKET + 1)),
                fault("A frame was damaged", LOGIN, frame(2, Frame.Type.PACKET, HELLO)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("faults")
    void aFaultClosesThatConnectionOnly(String reason, byte[] bytes) throws Exception {
        Link good = node().listen(null).linkTo(bank.address);

        try (Socket socket = call(bank, bytes)) {
            bank.awaitFailure(reason);
        }

        good.send(new byte[] {1});
        assertThat(bank.next()).containsExactly(1);
    }

    @Test
    void aChangeToAnyByteIsNoticed() throws Exception {
        byte[] whole = join(LOGIN, PACKET);
        for (int at = 0; at < whole.length; at++) {
            byte[] altered = whole.clone();
            altered[at] ^= 0x10;
            sayAndLeave(altered);
        }
        assertThat(bank.received).isEmpty();

        sayAndLeave(join(whole, PACKET));
        assertThat(bank.received).as("a repeated frame counts once").containsExactly(HELLO);
    }

    @Test
    void aFrameMayComeByteByByte() throws Exception {
        try (Socket socket = call(bank)) {
            socket.setTcpNoDelay(true);
            for (byte one : join(LOGIN, PACKET)) {
                socket.getOutputStream().write(one);
            }
            assertThat(bank.next()).isEqualTo(HELLO);
        }
    }

    @Test
    void clearTextAfterAPromiseToEncryptIsRefused() throws Exception {
        bank.listen(LoopbackNode.BANK);
        byte[] promise = Greeting.ours(true).bytes();

        try (Socket socket = call(bank, promise, frame(0, Frame.Type.ADMIT, join(promise, promise)), PACKET)) {
            bank.awaitFailure("TLS failed");
        }
        assertThat(bank.received).isEmpty();
    }

    @Test
    void hangingUpDuringTheHandshakeIsReportedInWords() throws Exception {
        bank.listen(LoopbackNode.BANK);

        sayAndLeave(Greeting.ours(true).bytes());

        bank.awaitFailure("closed it without a reason");
    }

    @Test
    void aHealthCheckIsNoFailure() throws Exception {
        sayAndLeave(new byte[0]);

        await().until(() -> bank.network.connections().isEmpty());
    }

    @Test
    void aLoginHasADeadlineAndASilentNeighbourIsFoundOut() throws Exception {
        Duration second = Duration.ofSeconds(1);
        LoopbackNode strict = node(new NetworkLimits(second, second.dividedBy(10), second, LoopbackNode.PATIENCE, 8, 8))
                .listen(null);

        try (Socket mute = call(strict);
                Socket dead = call(strict, LOGIN)) {
            assertThat(mute.getInputStream().readAllBytes()).isEmpty();
            assertThat(dead.getInputStream().readAllBytes()).startsWith(LOGIN);
        }
        strict.awaitFailure("The login did not finish within 1 seconds");
        strict.awaitFailure("Nothing was heard for 1 seconds");
    }

    @Test
    void socketsThatSayNothingGiveWayToANeighbour() throws Exception {
        Duration hour = Duration.ofHours(1);
        LoopbackNode small =
                node(new NetworkLimits(hour, hour, hour, hour, 2, 8)).listen(null);

        try (Socket oldest = call(small);
                Socket newer = call(small)) {
            node().listen(null).linkTo(small.address);

            assertThat(oldest.getInputStream().read()).isEqualTo(-1);
        }
    }

    private void sayAndLeave(byte[] bytes) throws IOException {
        try (Socket socket = call(bank, bytes)) {
            socket.shutdownOutput();
            socket.getInputStream().readAllBytes();
        }
    }

    private static Socket call(LoopbackNode node, byte[]... parts) throws IOException {
        Socket socket = new Socket(node.address.host(), node.address.port());
        socket.setSoTimeout((int) LoopbackNode.PATIENCE.toMillis());
        socket.getOutputStream().write(join(parts));
        return socket;
    }

    private static Arguments fault(String reason, byte[]... parts) {
        return Arguments.of(reason, join(parts));
    }

    private static byte[] frame(long number, Frame.Type type, byte[] payload) {
        ByteBuf bytes = Unpooled.buffer();
        new Frame(type, payload).write(bytes, number);
        return ByteBufUtil.getBytes(bytes);
    }

    private static byte[] header(int type, int length) {
        int first = type << 24 | length;
        return ByteBuffer.allocate(Frame.HEADER)
                .putInt(first)
                .putInt(0)
                .putInt(Frame.headerChecksum(1, first, 0))
                .array();
    }

    private static byte[] join(byte[]... parts) {
        return ByteBufUtil.getBytes(Unpooled.wrappedBuffer(parts));
    }
}
