package dev.parley.transport;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.engine.link.Address;
import dev.parley.engine.link.Link;
import dev.parley.engine.link.Network;
import dev.parley.engine.link.PeerFailure;
import dev.parley.engine.link.PeerPolicy;
import dev.parley.engine.link.Reachability;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A network on a loopback port, with what it has received and whom it trusts. */
final class LoopbackNode implements Network.Listener, PeerPolicy, AutoCloseable {

    static final Duration PATIENCE = Duration.ofSeconds(30);
    static final Network.Identity SHOP = identity("shop", "RSA", "SHA256withRSA");
    static final Network.Identity BANK = identity("bank", "EC", "SHA256withECDSA");

    final NettyNetwork network;
    final Address address = new Address("127.0.0.1", freePort());
    final Set<X509Certificate> trusted = ConcurrentHashMap.newKeySet();
    final BlockingQueue<byte[]> received = new LinkedBlockingQueue<>();
    final AtomicInteger changes = new AtomicInteger();
    volatile Link lastSender;

    LoopbackNode(NetworkLimits bounds) {
        network = new NettyNetwork(InstantSource.system(), bounds);
        network.attach(this, this);
    }

    LoopbackNode listen(Network.Identity identity) {
        network.configure(new Network.Terms(address.host(), address.port(), identity, false));
        return this;
    }

    Link linkTo(Address other) {
        return ((Reachability.Up) await().atMost(PATIENCE)
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> network.reach(other), Reachability.Up.class::isInstance))
                .link();
    }

    String refusalBy(Address other) {
        return ((Reachability.Down)
                        await().atMost(PATIENCE).until(() -> network.reach(other), Reachability.Down.class::isInstance))
                .reason();
    }

    byte[] next() throws InterruptedException {
        return received.poll(PATIENCE.toSeconds(), SECONDS);
    }

    List<String> failures() {
        return network.connections().stream()
                .flatMap(connection -> connection.failure().stream())
                .toList();
    }

    void awaitFailure(String words) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .untilAsserted(() -> assertThat(failures()).anyMatch(failure -> failure.contains(words)));
    }

    @Override
    public void received(Link from, byte[] packet) {
        lastSender = from;
        received.add(packet);
    }

    @Override
    public void changed() {
        changes.incrementAndGet();
    }

    @Override
    public Verdict admit(X509Certificate neighbour) {
        if (neighbour == null) {
            return new Admitted("public", null);
        }
        return trusted.contains(neighbour)
                ? new Admitted(neighbour.getSubjectX500Principal().getName(), 7)
                : new Refused(PeerFailure.Cause.CERTIFICATE, "Install its certificate.", "It does not know you.");
    }

    @Override
    public void close() {
        network.close();
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The certificate has long expired. The transport must leave even its dates to the engine's policy. */
    static Network.Identity identity(String name, String algorithm, String signature) {
        try {
            KeyPair keys = KeyPairGenerator.getInstance(algorithm).generateKeyPair();
            X500Name subject = new X500Name("CN=" + name);
            Date past = Date.from(Instant.EPOCH);
            return new Network.Identity(
                    new JcaX509CertificateConverter()
                            .getCertificate(new JcaX509v3CertificateBuilder(
                                            subject, BigInteger.ONE, past, past, subject, keys.getPublic())
                                    .build(new JcaContentSignerBuilder(signature).build(keys.getPrivate()))),
                    keys.getPrivate());
        } catch (GeneralSecurityException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }
}
