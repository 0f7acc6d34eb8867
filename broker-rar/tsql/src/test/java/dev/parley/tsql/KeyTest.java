package dev.parley.tsql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.tsql.keys.Credential;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.util.Arrays;
import java.util.List;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.junit.jupiter.api.Test;

class KeyTest extends TestSession {

    private static final byte[] TEXT = "dialog".getBytes(UTF_8);

    @Test
    void aGeneratedCertificateLastsAYearAndNeedsTheMasterKey() {
        assertThatThrownBy(() -> engine.vault().derive(TEXT)).hasMessageContaining("CREATE MASTER KEY");
        fails(15297, "CREATE CERTIFICATE c WITH SUBJECT = 's', START_DATE = '2029-01-02', EXPIRY_DATE = '2029-01-01'");
        fails(15297, "CREATE CERTIFICATE c WITH EXPIRY_DATE = '2039-01-01'");

        assertThat(run("""
                CREATE MASTER KEY
                CREATE CERTIFICATE c WITH SUBJECT = 'Shop, Inc.' ACTIVE FOR BEGIN_DIALOG = OFF
                SELECT subject, start_date, expiry_date, key_length, pvt_key_encryption_type, is_active_for_begin_dialog FROM sys.certificates""")).containsExactly("Shop, Inc.|2030-01-02 03:04:05.000|2031-01-02 03:04:05.000|2048|MK|0");
        assertThat(engine.views().catalog().certificates())
                .singleElement()
                .satisfies(row -> assertThat(row.expiresAt()).isEqualTo("2031-01-02T03:04:05Z"));
        fails(15580, "DROP MASTER KEY");
    }

    @Test
    void whatWasSealedOutlastsEveryChangeOfTheMasterKey() throws Exception {
        run("CREATE MASTER KEY CREATE CERTIFICATE c" + SampleKeys.fromOwn());
        Certificate before = certificate("c");
        byte[] sealed = engine.vault().seal(TEXT);
        byte[] derived = engine.vault().derive(TEXT);

        run("ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'p'");
        assertThat(certificate("c").sealedKey()).isNotEqualTo(before.sealedKey());
        assertThat(engine.vault().privateKey(before)).isEqualTo(SampleKeys.OWN.privateKey());
        run("DROP CERTIFICATE c DROP MASTER KEY CREATE MASTER KEY");

        assertThat(engine.vault().open(sealed)).isEqualTo(TEXT);
        assertThat(engine.vault().derive(TEXT))
                .hasSize(32)
                .isEqualTo(derived)
                .isNotEqualTo(engine.vault().derive(sealed));
        sealed[14] ^= 1;
        assertThatThrownBy(() -> engine.vault().open(sealed)).isInstanceOf(BrokerException.class);
    }

    @Test
    void aPasswordOpensTheMasterKeyWhereTheKeyFileIsAnother() throws Exception {
        run("USE master CREATE MASTER KEY USE Shop CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'p'");
        byte[] derived = engine.vault().derive(TEXT);
        Path keyFile = files.resolve("parley.key");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(keyFile)))
                .isEqualTo("rw-------");
        Files.delete(keyFile);
        run("CLOSE MASTER KEY");

        assertThat(fails(28054, "CREATE CERTIFICATE c" + SampleKeys.fromOwn()))
                .hasMessageContainingAll(keyFile.toString(), "OPEN MASTER KEY");
        fails(15313, "OPEN MASTER KEY DECRYPTION BY PASSWORD = 'q'");
        run(
                "OPEN MASTER KEY DECRYPTION BY PASSWORD = 'p' ALTER MASTER KEY ADD ENCRYPTION BY SERVICE MASTER KEY CLOSE MASTER KEY");

        assertThat(engine.vault().derive(TEXT)).isEqualTo(derived);
        fails(15558, "ALTER MASTER KEY DROP ENCRYPTION BY PASSWORD = 'p'");
    }

    @Test
    void theBrokerUsesOnlyAPrivateKeyThatIsUnderTheMasterKey() throws Exception {
        String endpoint =
                "CREATE ENDPOINT e AS TCP (LISTENER_PORT = 1) FOR SERVICE_BROKER (AUTHENTICATION = CERTIFICATE c)";
        run("CREATE MASTER KEY CREATE CERTIFICATE c FROM "
                + SampleKeys.binary(SampleKeys.OWN.certificate().getEncoded()));
        assertThatThrownBy(() -> engine.vault().privateKey(certificate("c")))
                .hasFieldOrPropertyWithValue("errorNumber", 9733);
        fails(28055, endpoint);

        run("ALTER CERTIFICATE c WITH PRIVATE KEY ("
                + SampleKeys.binary(SampleKeys.OWN.privateKey().getEncoded()) + ", ENCRYPTION BY PASSWORD = 'p')");
        assertThatThrownBy(() -> engine.vault().privateKey(certificate("c")))
                .hasFieldOrPropertyWithValue("errorNumber", 9737);
        fails(28055, endpoint);

        run("ALTER CERTIFICATE c WITH PRIVATE KEY (DECRYPTION BY PASSWORD = 'p') " + endpoint);
        assertThat(engine.vault().privateKey(certificate("c"))).isEqualTo(SampleKeys.OWN.privateKey());
        assertThat(
                        run(
                                "SELECT connection_auth, connection_auth_desc, encryption_algorithm_desc, c.name FROM sys.service_broker_endpoints e JOIN sys.certificates c ON c.certificate_id = e.certificate_id"))
                .containsExactly("4|CERTIFICATE|AES|c");
        fails(28055, "ALTER CERTIFICATE c REMOVE PRIVATE KEY");
        fails(3716, "DROP CERTIFICATE c");
    }

    @Test
    void aBackupLoadsAgainAndOverwritesNothing() throws Exception {
        run(inFiles("CREATE MASTER KEY CREATE CERTIFICATE c" + SampleKeys.fromOwn() + """
                BACKUP CERTIFICATE c TO FILE = '~c.cer' WITH PRIVATE KEY (FILE = '~c.key', ENCRYPTION BY PASSWORD = 'p')
                BACKUP CERTIFICATE c TO FILE = '~c.pfx' WITH FORMAT = 'PFX', PRIVATE KEY (ENCRYPTION BY PASSWORD = 'p')"""));
        fails(15240, inFiles("BACKUP CERTIFICATE c TO FILE = '~c.pfx'"));
        fails(15232, inFiles("CREATE CERTIFICATE twin FROM FILE = '~c.cer'"));
        fails(15465, inFiles("CREATE CERTIFICATE d FROM FILE = '~c.pfx'"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(files.resolve("c.key"))))
                .isEqualTo("rw-------");

        for (String clauses :
                List.of("'~c.cer' WITH PRIVATE KEY (FILE = '~c.key',", "'~c.pfx' WITH FORMAT = 'PFX', PRIVATE KEY (")) {
            run(inFiles("DROP CERTIFICATE c CREATE CERTIFICATE c FROM FILE = " + clauses
                    + " DECRYPTION BY PASSWORD = 'p')"));
            assertThat(certificate("c").x509()).isEqualTo(SampleKeys.OWN.certificate());
            assertThat(engine.vault().privateKey(certificate("c"))).isEqualTo(SampleKeys.OWN.privateKey());
        }
    }

    @Test
    void onlyWhoControlsTheDatabaseTouchesKeysAndFiles() throws Exception {
        run(
                "CREATE MASTER KEY CREATE CERTIFICATE c" + SampleKeys.fromOwn()
                        + "CREATE USER u WITHOUT LOGIN GRANT ALTER TO u GRANT CONTROL ON CERTIFICATE::c TO u EXECUTE AS USER = 'u'");

        for (String statement : List.of(
                "BACKUP CERTIFICATE c TO FILE = '~c.cer'",
                "CREATE CERTIFICATE d FROM FILE = '~none'",
                "OPEN MASTER KEY DECRYPTION BY PASSWORD = 'guess'",
                "CLOSE MASTER KEY",
                "ALTER USER u WITH PASSWORD = 'mine'")) {
            fails(BrokerException.PERMISSION_DENIED, inFiles(statement));
        }
        assertThat(files.resolve("c.cer")).doesNotExist();
    }

    @Test
    void aTransactionCommitsTheCertificateThatItShowed() throws Exception {
        run(
                inFiles(
                        "BEGIN TRAN CREATE MASTER KEY CREATE CERTIFICATE c WITH SUBJECT = 's' BACKUP CERTIFICATE c TO FILE = '~c.cer' COMMIT"));

        assertThat(files.resolve("c.cer")).hasBinaryContent(certificate("c").der());
    }

    @Test
    void aWeakKeyOrAnothersKeyIsRefused() throws Exception {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(1024);
        KeyPair weak = generator.generateKeyPair();
        run("CREATE MASTER KEY CREATE CERTIFICATE c" + SampleKeys.fromOwn());

        assertThat(fails(
                        15208,
                        "CREATE CERTIFICATE d FROM "
                                + SampleKeys.binary(
                                        SampleKeys.issued(weak.getPublic()).getEncoded())))
                .hasMessageContaining("2048");
        assertThat(fails(
                        15208,
                        "ALTER CERTIFICATE c WITH PRIVATE KEY ("
                                + SampleKeys.binary(weak.getPrivate().getEncoded()) + ")"))
                .hasMessageContaining("does not belong");
        assertThat(fails(15208, inFiles("CREATE CERTIFICATE d FROM FILE = '~none'")))
                .hasMessageContaining("none cannot be read");
    }

    @Test
    void pemIsReadHoweverItWasSavedAndAChainGivesItsLeaf() throws Exception {
        X509Certificate leaf = SampleKeys.issued(SampleKeys.OWN.certificate().getPublicKey());
        StringWriter text = new StringWriter();
        try (JcaPEMWriter pem = new JcaPEMWriter(text)) {
            for (Object block : List.of(SampleKeys.OWN.certificate(), SampleKeys.OWN.privateKey(), leaf)) {
                pem.writeObject(block);
            }
        }
        for (String saved : List.of(
                text.toString(), "Bag Attributes\n" + text.toString().indent(2).replace("\n", " \r\n"))) {
            for (Charset charset : List.of(UTF_8, StandardCharsets.UTF_16)) {
                Credential read = Credential.read("It", saved.getBytes(charset), null);
                assertThat(read.certificate()).isEqualTo(leaf);
                assertThat(read.privateKey()).isEqualTo(SampleKeys.OWN.privateKey());
            }
        }
    }

    @Test
    void aFileThatIsCutShortIsRefusedByName() throws Exception {
        byte[] der = SampleKeys.OWN.certificate().getEncoded();
        assertThatThrownBy(() -> Credential.read("The file f", new byte[0], null))
                .hasMessageStartingWith("The file f is empty");
        for (int length = 1; length < der.length; length += 13) {
            byte[] part = Arrays.copyOf(der, length);
            assertThatThrownBy(() -> Credential.read("The file f", part, null).certificate())
                    .isInstanceOf(BrokerException.class)
                    .hasMessageStartingWith("The file f");
        }
    }

    private String inFiles(String script) {
        return script.replace("~", files + "/");
    }

    private Certificate certificate(String name) {
        return engine.catalogs().current().certificates().find(new Name(name)).orElseThrow();
    }

    @Test
    void aCertificateThatHasExpiredIsCreatedWithAWarning() {
        Path file = files.resolve("old.cer");
        run(
                "CREATE MASTER KEY CREATE CERTIFICATE Old WITH SUBJECT = 'old', EXPIRY_DATE = '12/31/2015' BACKUP CERTIFICATE Old TO FILE = '%1$s' DROP CERTIFICATE Old CREATE CERTIFICATE Copy FROM FILE = '%1$s'"
                        .formatted(file));

        assertThat(notices).hasSize(2).allMatch(notice -> notice.contains("is created, but it expired at 2015-12-31"));
    }
}
