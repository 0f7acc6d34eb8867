package dev.parley.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.admin.ConnectionInfo;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.Reachability;
import org.junit.jupiter.api.Test;

class LoginTest extends NodeFixture {

    private final LoopbackNode shop = node();
    private final LoopbackNode bank = node();

    @Test
    void eachEndKnowsTheOtherByItsCertificate() throws Exception {
        shop.listen(LoopbackNode.SHOP)
                .linkTo(bank.listen(LoopbackNode.BANK).address)
                .send(HELLO);

        assertThat(bank.next()).isEqualTo(HELLO);
        assertThat(bank.network.connections()).singleElement().satisfies(connection -> {
            assertThat(connection.state()).isEqualTo(ConnectionInfo.State.LOGGED_IN);
            assertThat(connection.isAccepted()).isTrue();
            assertThat(connection.principal()).contains("CN=shop");
            assertThat(connection.certificateId()).contains(7);
            assertThat(connection.cipher().orElseThrow()).startsWith("TLS_AES_");
            assertThat(connection.bytesReceived()).isEqualTo(5);
            assertThat(connection.packetsReceived()).isOne();
        });
        assertThat(shop.network.connections()).singleElement().satisfies(connection -> {
            assertThat(connection.address()).isEqualTo(bank.address.toString());
            assertThat(connection.principal()).contains("CN=bank");
            assertThat(connection.bytesSent()).isEqualTo(5);
        });
    }

    @Test
    void anUnknownCallerIsToldSoAndGetsInOnceItIsKnown() {
        bank.trusted.clear();

        assertThat(shop.listen(LoopbackNode.SHOP).refusalBy(bank.listen(LoopbackNode.BANK).address))
                .isEqualTo(
                        "The connection to " + bank.address + " failed. The other broker says: It does not know you.");
        assertThat(bank.failures()).containsExactly("Install its certificate.");

        bank.trusted.add(LoopbackNode.SHOP.certificate());
        assertThat(shop.linkTo(bank.address).isOpen()).isTrue();
    }

    @Test
    void theCauseOfARefusalReachesBothEndsWhateverItsWords() {
        bank.trusted.clear();

        shop.listen(LoopbackNode.SHOP).refusalBy(bank.listen(LoopbackNode.BANK).address);

        assertThat(shop.network.reach(bank.address))
                .isInstanceOfSatisfying(
                        Reachability.Down.class,
                        down -> assertThat(down.failure().cause()).isEqualTo(PeerFailure.Cause.CERTIFICATE));
        assertThat(bank.network.refusals()).singleElement().satisfies(refusal -> {
            assertThat(refusal.certificate()).isEqualTo(LoopbackNode.SHOP.certificate());
            assertThat(refusal.verdict().cause()).isEqualTo(PeerFailure.Cause.CERTIFICATE);
        });
        assertThat(shop.network.refusals()).isEmpty();
    }

    @Test
    void aReasonKeepsItsCauseWhenItIsCutAndHasNoneWithoutACode() {
        assertThat(PeerFailure.decode(new PeerFailure(PeerFailure.Cause.PERMISSION, "No entry.").encode(3)))
                .isEqualTo(new PeerFailure(PeerFailure.Cause.PERMISSION, "No"));
        assertThat(PeerFailure.decode("It lacks a certificate.".getBytes(UTF_8)))
                .isEqualTo(PeerFailure.other("It lacks a certificate."));
    }

    @Test
    void anUnknownListenerIsRefusedByTheCaller() {
        shop.trusted.clear();

        assertThat(shop.listen(LoopbackNode.SHOP).refusalBy(bank.listen(LoopbackNode.BANK).address))
                .endsWith("Install its certificate.");
        bank.awaitFailure("It does not know you.");
    }

    @Test
    void aCertificateWithoutItsKeyProvesNothing() {
        Network.Identity other = LoopbackNode.identity("bank", "EC", "SHA256withECDSA");
        bank.listen(new Network.Identity(LoopbackNode.BANK.certificate(), other.key()));
        shop.listen(LoopbackNode.SHOP);

        assertThat(shop.refusalBy(bank.address)).contains("TLS failed");
        bank.refusalBy(shop.address);
        assertThat(shop.network.connections())
                .allMatch(connection -> connection.principal().isEmpty());
    }

    @Test
    void clearTextNeedsTheConsentOfBothEnds() {
        shop.listen(LoopbackNode.SHOP);
        bank.listen(null);

        assertThat(shop.refusalBy(bank.address)).contains("This broker's endpoint encrypts");
        bank.awaitFailure("This broker's endpoint has ENCRYPTION = DISABLED");
        assertThat(bank.refusalBy(shop.address)).contains("the other's encrypts");

        shop.listen(null).linkTo(bank.address);
        assertThat(shop.network.connections()).singleElement().satisfies(connection -> {
            assertThat(connection.principal()).contains("public");
            assertThat(connection.cipher()).isEmpty();
        });
    }

    @Test
    void aNeighbourThatLosesItsRightIsCutOff() {
        Link link = shop.listen(LoopbackNode.SHOP).linkTo(bank.listen(LoopbackNode.BANK).address);

        bank.trusted.clear();
        bank.listen(LoopbackNode.BANK);

        shop.awaitFailure("It does not know you.");
        await().until(() -> !link.isOpen());
    }

    @Test
    void aDisabledEndpointSaysSoAndCallsNobody() {
        bank.network.configure(new Network.Terms(bank.address.host(), bank.address.port(), LoopbackNode.BANK, true));

        assertThat(shop.listen(LoopbackNode.SHOP).refusalBy(bank.address)).endsWith("Its endpoint is disabled.");
        assertThat(bank.refusalBy(shop.address)).startsWith("This broker's endpoint is disabled.");
    }

    @Test
    void neighboursAreLimitedInBothDirections() {
        NetworkLimits usual = NetworkLimits.STANDARD;
        LoopbackNode small = node(new NetworkLimits(usual.login(), usual.pulse(), usual.silence(), usual.idle(), 8, 1))
                .listen(null);
        shop.listen(null).linkTo(small.address).send(HELLO);
        await().until(() -> !small.received.isEmpty());
        small.linkTo(shop.address);

        bank.listen(null).network.reach(small.address);

        bank.awaitFailure("has 1 neighbours, which is its limit");
        assertThat(small.refusalBy(bank.address)).contains("which is its limit");
    }
}
