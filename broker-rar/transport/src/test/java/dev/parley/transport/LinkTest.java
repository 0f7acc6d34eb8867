package dev.parley.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import io.netty.util.internal.InternalThreadLocalMap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LinkTest extends NodeFixture {

    private static final Duration BEAT = Duration.ofMillis(50);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void packetsOfEverySizeArriveInOrderBothWays(boolean encrypted) throws Exception {
        LoopbackNode bank = node().listen(encrypted ? LoopbackNode.BANK : null);
        LoopbackNode shop = node().listen(encrypted ? LoopbackNode.SHOP : null);
        Link link = shop.linkTo(bank.address);
        Random random = new Random(1);
        List<byte[]> packets = new ArrayList<>(List.of(new byte[0], new byte[Link.LARGEST_PACKET]));
        random.ints(2000, 0, 16).forEach(bits -> packets.add(new byte[random.nextInt(1 << bits)]));
        packets.forEach(random::nextBytes);

        packets.forEach(link::send);

        for (byte[] packet : packets) {
            byte[] arrived = bank.next();
            bank.lastSender.send(arrived);
            assertThat(Arrays.mismatch(arrived, packet)).isEqualTo(-1);
        }
        for (byte[] packet : packets) {
            assertThat(Arrays.mismatch(shop.next(), packet)).isEqualTo(-1);
        }
        await().until(() -> link.backlog() == 0);
        assertThatThrownBy(() -> link.send(new byte[Link.LARGEST_PACKET + 1]))
                .isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aNeighbourThatStopsReadingHoldsTheSenderBackAndIsNotTakenForDead(boolean encrypted) throws Exception {
        NetworkLimits bounds =
                new NetworkLimits(LoopbackNode.PATIENCE, BEAT, BEAT.multipliedBy(20), LoopbackNode.PATIENCE, 8, 8);
        LoopbackNode bank = node(bounds).listen(encrypted ? LoopbackNode.BANK : null);
        LoopbackNode shop = node(bounds).listen(encrypted ? LoopbackNode.SHOP : null);
        Link link = pausedLink(shop, bank);

        IntStream.range(0, 100).forEach(i -> link.send(new byte[Link.LARGEST_PACKET]));

        await().during(bounds.silence().multipliedBy(2))
                .until(() -> link.isOpen() && link.backlog() > 1 << 20 && bank.received.size() < 2);
        int changes = shop.changes.get();
        bank.lastSender.pauseReading(false);
        await().atMost(LoopbackNode.PATIENCE).until(() -> bank.received.size() == 100 && shop.changes.get() > changes);
    }

    @Test
    void aBacklogCannotGrowWithoutBound() throws Exception {
        LoopbackNode shop = node().listen(null);
        Link link = pausedLink(shop, node().listen(null));
        byte[] packet = new byte[Link.LARGEST_PACKET];

        IntStream.range(0, 1000).forEach(i -> link.send(packet));

        assertThat(link.backlog()).isLessThan(FrameQueue.LARGEST_BACKLOG + 2L * packet.length);
        shop.awaitFailure("More than 32 MiB");
    }

    @Test
    void anIdleConnectionClosesQuietlyAndOpensAgainOnDemand() throws Exception {
        LoopbackNode bank = node().listen(null);
        LoopbackNode shop = node(new NetworkLimits(
                        LoopbackNode.PATIENCE, BEAT, LoopbackNode.PATIENCE, BEAT.multipliedBy(20), 8, 8))
                .listen(null);
        Link first = shop.linkTo(bank.address);

        await().until(() -> !first.isOpen() && bank.network.connections().isEmpty());

        assertThat(shop.network.connections()).isEmpty();
        shop.linkTo(bank.address).send(HELLO);
        assertThat(bank.next()).isEqualTo(HELLO);
    }

    @Test
    void bothEndsLearnWhyALinkWasAborted() {
        LoopbackNode bank = node().listen(null);
        LoopbackNode shop = node().listen(null);

        shop.linkTo(bank.address).abort("Bad packet.\nERROR forged");

        shop.awaitFailure("Bad packet.");
        bank.awaitFailure("The other broker says: Bad packet. ERROR forged");
    }

    @Test
    void aBrokerIsReachedOnceItListensAndAgainAfterItWasStopped() {
        LoopbackNode bank = node();
        LoopbackNode shop = node().listen(null);
        assertThat(shop.refusalBy(bank.address)).contains("Connection refused", "its endpoint is started");

        shop.linkTo(bank.listen(null).address);
        bank.network.configure(null);

        shop.awaitFailure("its endpoint was stopped");
        assertThat(bank.refusalBy(shop.address)).contains("no started endpoint");
        assertThat(shop.linkTo(bank.listen(null).address).isOpen()).isTrue();
    }

    @Test
    void aHostThatIsNotKnownIsNamed() {
        // A malformed IP address fails as an unknown name does, and no name server is asked.
        assertThat(node().listen(null).refusalBy(new Address("::zz", 4022)))
                .endsWith("The host ::zz is not known. Check the route's ADDRESS.");
    }

    @Test
    void theBackOffDoublesUpToFifteenSeconds() {
        assertThat(IntStream.of(1, 2, 8, 9, 1000)
                        .mapToLong(n -> NetworkLimits.backOff(n).toMillis()))
                .containsExactly(100L, 200L, 12_800L, 15_000L, 15_000L);
    }

    @Test
    void aPortThatIsTakenIsTriedAgain() throws IOException {
        LoopbackNode bank = node();
        try (ServerSocket taken = new ServerSocket(bank.address.port(), 1, InetAddress.getLoopbackAddress())) {
            assertThat(bank.listen(null).network.listeningProblem().orElseThrow())
                    .contains("port " + taken.getLocalPort(), "Free the port");
        }

        assertThat(bank.listen(null).network.listeningProblem()).isEmpty();
        node().listen(null).linkTo(bank.address);
    }

    @Test
    void thereIsNoThreadBeforeTheFirstTermsOrAfterTheClose() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Supplier<Stream<String>> added = () -> Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !before.contains(thread))
                .map(Thread::getName)
                .filter(name -> !name.startsWith("awaitility"));
        LoopbackNode bank = node();
        LoopbackNode shop = node();
        shop.network.reach(bank.address);
        assertThat(added.get()).isEmpty();

        shop.listen(LoopbackNode.SHOP).linkTo(bank.listen(LoopbackNode.BANK).address);
        assertThat(added.get()).isNotEmpty().allMatch(name -> name.startsWith("parley-network"));

        shop.close();
        bank.close();
        shop.listen(null);
        assertThat(added.get()).isEmpty();
    }

    @Test
    void nothingIsLeftOnACallersThreadToKeepTheClassesLoaded() {
        InternalThreadLocalMap.remove();
        LoopbackNode shop = node().listen(LoopbackNode.SHOP);
        Link link = shop.linkTo(node().listen(LoopbackNode.BANK).address);

        link.send(HELLO);
        link.pauseReading(true);
        link.abort("Enough.");
        shop.close();

        assertThat(InternalThreadLocalMap.getIfSet()).isNull();
    }

    private static Link pausedLink(LoopbackNode from, LoopbackNode to) throws InterruptedException {
        Link link = from.linkTo(to.address);
        link.send(HELLO);
        to.next();
        to.lastSender.pauseReading(true);
        // The answer leaves after the pause has taken hold.
        to.lastSender.send(HELLO);
        from.next();
        return link;
    }
}
