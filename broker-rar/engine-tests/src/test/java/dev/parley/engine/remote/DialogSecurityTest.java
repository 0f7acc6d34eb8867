package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.Dialog;
import dev.parley.DialogError;
import dev.parley.ReceivedMessage;
import dev.parley.testing.broker.Certificates;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DialogSecurityTest extends RemoteTest {
    private static final String SECRET = "the-secret-text";

    private static final Map<String, String> ISSUED = new HashMap<>();

    /** The second byte of a packet is the form of its first parcel. */
    private static final int FORM = 1;

    /** From here on, a flipped bit leaves the parcel addressed to its dialog. */
    private static final int PAST_NAMES = 110;

    @BeforeEach
    void exchangeCertificates() {
        for (LoopbackBroker site : List.of(near, far)) {
            site.run("CREATE MASTER KEY; CREATE USER Partner WITHOUT LOGIN");
            issue(site, "Own", "");
        }
        install(far, near, "Own");
        install(near, far, "Own");
        near.run("CREATE REMOTE SERVICE BINDING ToServer TO SERVICE 'Server' WITH USER = Partner");
        far.run("REVOKE SEND ON SERVICE::Server FROM public; GRANT SEND ON SERVICE::Server TO Partner");
    }

    @Test
    void aForwarderSeesNoBodyAndABindingOverridesEncryptionOff() {
        LoopbackBroker middle = forwarder();
        Dialog client = client(SECRET);
        ReceivedMessage request = far.next();
        send(request.dialog(), SECRET).endWithError(5, SECRET);

        assertThat(request.text()).isEqualTo(SECRET);
        assertThat(near.next().dialog().handle()).isEqualTo(client.handle());
        client.end();
        assertNothingIsLeft();
        assertThat(middle.heard).hasSizeGreaterThan(2).noneMatch(packet -> new String(packet, UTF_8).contains(SECRET));
    }

    @Test
    void withoutDialogSecurityAForwarderDoesSeeTheBody() {
        near.run("DROP REMOTE SERVICE BINDING ToServer");
        far.run("GRANT SEND ON SERVICE::Server TO public");
        client(SECRET);

        assertThat(far.take(1)).containsExactly(SECRET);
        assertThat(far.heard).anyMatch(packet -> new String(packet, UTF_8).contains(SECRET));
    }

    @Test
    void byDefaultADialogWaitsForItsBindingAndNeverGoesUnsecured() {
        near.run("DROP REMOTE SERVICE BINDING ToServer");
        Dialog client = send(
                near.session.dialog().from("Client").to("Server").on("Talk").begin(), "a");
        awaitStatus(client, "CREATE REMOTE SERVICE BINDING");
        assertThat(far.heard).isEmpty();
        near.run("CREATE REMOTE SERVICE BINDING ToServer TO SERVICE 'Server' WITH USER = Partner");

        assertThat(far.take(1)).containsExactly("a");
    }

    @Test
    void onlyAFullySecuredSenderCountsAsItsCertificatesOwner() {
        near.run("ALTER REMOTE SERVICE BINDING ToServer WITH USER = Partner, ANONYMOUS = ON");
        assertNoPermission("'public'");
        near.run("DROP REMOTE SERVICE BINDING ToServer");
        assertNoPermission("'public'");
        near.run("CREATE REMOTE SERVICE BINDING ToServer TO SERVICE 'Server' WITH USER = Partner");
        far.run("REVOKE CONNECT FROM Partner");
        assertNoPermission("GRANT CONNECT TO [Partner]");
        far.run(
                "GRANT CONNECT TO Partner; GRANT SEND ON SERVICE::Server TO public; DENY SEND ON SERVICE::Server TO Partner");
        assertNoPermission("GRANT SEND ON SERVICE::[Server] TO [Partner]");

        near.run("ALTER REMOTE SERVICE BINDING ToServer WITH USER = Partner, ANONYMOUS = ON; DROP CERTIFICATE Own");
        send(server(client()), "reply");
        assertThat(near.take(1)).containsExactly("reply");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ON", "OFF"})
    void anInactiveUnknownOrExpiredCertificateOfTheTargetIsNamed(String anonymous) {
        near.run(
                "ALTER REMOTE SERVICE BINDING ToServer WITH USER = Partner, ANONYMOUS = %s;"
                        + " ALTER CERTIFICATE farOwn WITH ACTIVE FOR BEGIN_DIALOG = OFF",
                anonymous);
        Dialog client = client("a");
        awaitStatus(client, "[farOwn] is inactive");
        far.run("DROP CERTIFICATE Own");
        near.run("ALTER CERTIFICATE farOwn WITH ACTIVE FOR BEGIN_DIALOG = ON");
        awaitStatus(client, "encrypted to is not installed at the target");
        advance(Duration.ofDays(400));
        awaitStatus(client, "[farOwn] expired");

        assertThat(far.endpoints()).isEmpty();
    }

    @Test
    void anInactiveUnknownOrExpiredCertificateOfTheSenderIsNamed() {
        issue(far, "Lasting", ", EXPIRY_DATE = '2999-01-01'");
        install(far, near, "Lasting");
        near.run("ALTER CERTIFICATE Own WITH ACTIVE FOR BEGIN_DIALOG = OFF");
        Dialog client = client("a");
        awaitStatus(client, "owns service 'Client'", "[Own] is inactive");
        far.run("DROP CERTIFICATE nearOwn");
        near.run("ALTER CERTIFICATE Own WITH ACTIVE FOR BEGIN_DIALOG = ON");
        awaitStatus(client, "signs with is not installed at the target");
        advance(Duration.ofDays(400));
        awaitStatus(client, "[Own] expired");
        assertThat(far.endpoints()).isEmpty();

        issue(near, "Next", "");
        install(near, far, "Next");
        assertThat(far.take(1)).containsExactly("a");
    }

    @Test
    void theOwnerOfTheTargetsCertificateNeedsControlOfTheService() {
        far.run("CREATE USER Keeper WITHOUT LOGIN; ALTER AUTHORIZATION ON CERTIFICATE::Own TO Keeper");
        awaitStatus(client("a"), "GRANT CONTROL ON SERVICE::[Server]");
        far.run("GRANT CONTROL ON SERVICE::Server TO Keeper");

        assertThat(far.take(1)).containsExactly("a");
    }

    @Test
    void openDialogsOutliveTheirCertificatesAndARestart() {
        Dialog client = client();
        Dialog server = server(client);
        near.run("DROP CERTIFICATE Own; DROP CERTIFICATE farOwn").restart();
        far.run(
                        "DROP CERTIFICATE Own; DROP CERTIFICATE nearOwn; ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'another one'")
                .restart();

        send(near.session.resume(client.handle()), "there");
        send(far.session.resume(server.handle()), "back");
        assertThat(far.take(1)).containsExactly("there");
        assertThat(near.take(1)).containsExactly("back");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ON", "OFF"})
    void noAlteredReplayedOrDowngradedPacketIsTaken(String anonymous) {
        near.run("ALTER REMOTE SERVICE BINDING ToServer WITH USER = Partner, ANONYMOUS = %s", anonymous);
        far.run("GRANT SEND ON SERVICE::Server TO public");
        far.tap = packet -> List.of();
        Dialog client = client("first");
        await().until(() -> !far.heard.isEmpty());
        byte[] opening = far.heard.get(0);
        injectForgeries(client, opening, 31);
        assertThat(far.endpoints()).isEmpty();

        far.tap = List::of;
        assertThat(far.take(1)).containsExactly("first");
        await().until(() -> near.inTransmission().isEmpty());
        far.tap = packet -> List.of();
        far.heard.clear();
        send(client, "second".repeat(40));
        await().until(() -> !far.heard.isEmpty());
        far.inject(opening);
        injectForgeries(client, far.heard.get(0), 13);
        assertThat(far.waiting()).isEmpty();

        far.tap = List::of;
        assertThat(far.take(1)).containsExactly("second".repeat(40));
        assertThat(far.endpoints()).hasSize(1);
    }

    /** The packet passed off as clear text, and with one bit changed at a time in its credentials and payload. */
    private void injectForgeries(Dialog client, byte[] genuine, int stride) {
        byte[] downgraded = genuine.clone();
        downgraded[FORM] = 'C';
        far.inject(downgraded);
        for (int at = genuine.length - 1; at > PAST_NAMES; at -= stride) {
            byte[] altered = genuine.clone();
            altered[at] ^= 1;
            far.inject(altered);
        }
        // A changed length closes the link, and the notices that were to go back on it are lost.
        await().until(() -> {
            far.inject(downgraded);
            return client.transmissionStatus().orElse("").contains("has dropped the message");
        });
    }

    private void assertNoPermission(String words) {
        Dialog client = client("a");
        DialogError error = near.next().error().orElseThrow();
        assertThat(error.code()).isEqualTo(-8494);
        assertThat(error.description()).contains(words);
        assertThat(far.waiting()).isEmpty();
        client.end();
    }

    /** Key pairs are slow to make, so each name's is made once. */
    private static void issue(LoopbackBroker site, String name, String options) {
        String known = ISSUED.get(site.name + name);
        site.run(
                "CREATE CERTIFICATE %1$s %2$s; BACKUP CERTIFICATE %1$s TO FILE = '%3$s'",
                name,
                known != null ? known : "WITH SUBJECT = '" + site.name + "'" + options,
                site.directory.resolve(name + ".cer"));
        ISSUED.put(site.name + name, Certificates.loading(site.broker.engine(), name));
    }

    private static void install(LoopbackBroker from, LoopbackBroker at, String name) {
        at.run(
                "CREATE CERTIFICATE %s AUTHORIZATION Partner FROM FILE = '%s'",
                from.name + name, from.directory.resolve(name + ".cer"));
    }
}
