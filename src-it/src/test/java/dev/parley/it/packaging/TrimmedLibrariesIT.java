package dev.parley.it.packaging;

import static dev.parley.it.adapter.Archives.jarOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.it.server.Build;
import dev.parley.it.server.Http;
import jakarta.ejb.Stateless;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.Topic;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.jcajce.JcaMiscPEMGenerator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.util.LibraryLoaderUtil;

/** Runs the features whose libraries the build trims, from the built archives alone. */
@ParameterizedClass
@ValueSource(strings = {"parley.rar", "parley-cli.jar"})
class TrimmedLibrariesIT {
    private static final char[] PASSWORD = {'p'};
    private static final String ARCHITECTURE = "org.sqlite.osinfo.architecture";
    private static final String LIBRARY_PATH = "org.sqlite.lib.path";

    @Parameter
    String archive;

    @TempDir
    Path directory;

    private URLClassLoader loader;

    @BeforeEach
    void load() throws IOException {
        // The server gives the adapter only the Jakarta APIs.
        loader = Jars.loader(
                archive.endsWith(".rar")
                        ? List.of(
                                Jars.extract(Build.rar(), "parley-provider.jar", directory),
                                jarOf(Stateless.class).toPath())
                        : List.of(Build.commandLine()));
    }

    @AfterEach
    void unload() throws IOException {
        System.clearProperty(ARCHITECTURE);
        System.clearProperty(LIBRARY_PATH);
        loader.close();
    }

    @Test
    void aCertificateAndItsKeyAreReadInEveryFormat() throws Exception {
        KeyStore made = makeCertificate();
        Certificate certificate = made.getCertificate("parley");
        PrivateKey key = (PrivateKey) made.getKey("parley", PASSWORD);
        writePem("c.pem", certificate);
        writeKeys(key);
        writePem(
                "ec.pem",
                new JcaPKCS8Generator(
                        KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate(), null));
        String create = "DROP CERTIFICATE c CREATE CERTIFICATE c FROM FILE = '~c.pem'"
                + " WITH PRIVATE KEY (FILE = '~%s', DECRYPTION BY PASSWORD = 'p')";

        try (AutoCloseable broker = open(Map.of())) {
            for (String file :
                    List.of("c.pfx", "c.key", "1.der", "1.pem", "8.der", "8.pem", "AES-256-CBC", "DES-EDE3-CBC")) {
                // The statement fails unless the file yields the key that belongs to the certificate.
                assertThatCode(() -> execute(broker, create.formatted(file)))
                        .as(file)
                        .doesNotThrowAnyException();
            }
            backUpAsPkcs12(broker, "read.pfx");
            assertThat(keyStore("read.pfx").getKey("parley", PASSWORD)).isEqualTo(key);
            assertThatThrownBy(() -> execute(broker, create.formatted("ec.pem")))
                    .hasMessageContaining("is no certificate or RSA key");
        }
    }

    @Test
    void metricsAndHealthAreServedOverTls() throws Exception {
        KeyStore trusted = makeCertificate();
        String token = "a-token-for-this-test";
        int port = freePort();
        Map<String, String> settings = Map.of(
                "httpPort",
                String.valueOf(port),
                "httpReadToken",
                token,
                "httpKeyStore",
                directory.resolve("c.pfx").toString(),
                "httpKeyStorePassword",
                "p");
        HttpClient client =
                HttpClient.newBuilder().sslContext(trusting(trusted)).build();
        HttpRequest.Builder request = HttpRequest.newBuilder().header("Authorization", "Bearer " + token);
        URI root = URI.create("https://localhost:" + port);

        try (AutoCloseable broker = open(settings)) {
            execute(broker, "CREATE QUEUE Orders");

            assertThat(Http.body(
                            client.send(request.uri(root.resolve("/metrics")).build(), BodyHandlers.ofString())))
                    .contains(
                            "# TYPE parley_queue_arrivals_total counter\n",
                            "parley_queue_enabled{queue=\"[dbo].[Orders]\"} 1.0\n");
            assertThat(Http.body(
                            client.send(request.uri(root.resolve("/health")).build(), BodyHandlers.ofString())))
                    .contains("\"UP\"");
        }
    }

    @Test
    void amqpIsServedOverTlsWithEveryKindOfBody() throws Exception {
        SSLContext tls = trusting(makeCertificate());
        int port = freePort();
        Map<String, String> settings = Map.of(
                "amqpPort",
                String.valueOf(port),
                "amqpKeyStore",
                directory.resolve("c.pfx").toString(),
                "amqpKeyStorePassword",
                "p");
        JmsConnectionFactory factory = new JmsConnectionFactory("amqps://localhost:" + port);
        factory.setSslContext(tls);
        Map<String, Object> map =
                Map.of("char", 'c', "byte", (byte) 1, "short", (short) 2, "long", 3L, "double", 4.5, "flag", true);

        try (AutoCloseable broker = open(settings)) {
            execute(
                    broker,
                    "CREATE LOGIN app WITH PASSWORD = 'app' CREATE USER app FOR LOGIN app GRANT CONTROL TO app");
            try (JMSContext client = factory.createContext("app", "app", JMSContext.SESSION_TRANSACTED)) {
                Topic topic = client.createTopic("news");
                JMSConsumer subscriber = client.createSharedDurableConsumer(topic, "all", "size > 1");
                client.createProducer()
                        .setProperty("size", 2)
                        .send(topic, "text")
                        .send(topic, new byte[100_000])
                        .send(topic, map)
                        .send(topic, UUID.nameUUIDFromBytes(new byte[0]));
                client.commit();

                assertThat(Stream.generate(() -> subscriber.receiveBody(Object.class, 60_000))
                                .limit(4))
                        .containsExactly("text", new byte[100_000], map, UUID.nameUUIDFromBytes(new byte[0]));
                client.commit();
            }
        }
    }

    @Test
    void aPlatformWithoutSqliteIsNamedWithARemedyThatWorks() throws Exception {
        String library =
                LibraryLoaderUtil.getNativeLibResourcePath().substring(1) + "/" + LibraryLoaderUtil.getNativeLibName();
        System.setProperty(ARCHITECTURE, "x86");

        assertThatThrownBy(() -> open(Map.of())).hasMessageContainingAll("/x86.", "PostgreSQL", LIBRARY_PATH);

        // This machine's library stands in for that of the other platform.
        Path installed = Files.createDirectory(directory.resolve("lib"));
        Jars.extract(Build.commandLine(), library, installed);
        System.setProperty(LIBRARY_PATH, installed.toString());
        open(Map.of()).close();
        assertThat(directory.resolve("store/parley.db")).isNotEmptyFile();
    }

    private KeyStore makeCertificate() throws Exception {
        try (AutoCloseable broker = open(Map.of())) {
            execute(broker, "CREATE MASTER KEY CREATE CERTIFICATE c WITH SUBJECT = 'localhost'");
            backUpAsPkcs12(broker, "c.pfx");
            execute(
                    broker,
                    "BACKUP CERTIFICATE c TO FILE = '~c.cer' WITH PRIVATE KEY (FILE = '~c.key', ENCRYPTION BY PASSWORD = 'p')");
        }
        return keyStore("c.pfx");
    }

    private void backUpAsPkcs12(AutoCloseable broker, String file) throws Exception {
        execute(
                broker,
                "BACKUP CERTIFICATE c TO FILE = '~" + file
                        + "' WITH FORMAT = 'PFX', PRIVATE KEY (ENCRYPTION BY PASSWORD = 'p')");
    }

    /** As PKCS#1 and PKCS#8, and as PKCS#1 under OpenSSL's traditional encryption. */
    private void writeKeys(PrivateKey key) throws IOException {
        Files.write(
                directory.resolve("1.der"),
                PrivateKeyInfo.getInstance(key.getEncoded())
                        .parsePrivateKey()
                        .toASN1Primitive()
                        .getEncoded());
        writePem("1.pem", key);
        Files.write(directory.resolve("8.der"), key.getEncoded());
        writePem("8.pem", new JcaPKCS8Generator(key, null));
        BouncyCastleProvider provider = new BouncyCastleProvider();
        for (String cipher : List.of("AES-256-CBC", "DES-EDE3-CBC")) {
            writePem(
                    cipher,
                    new JcaMiscPEMGenerator(
                            key,
                            new JcePEMEncryptorBuilder(cipher)
                                    .setProvider(provider)
                                    .build(PASSWORD)));
        }
    }

    private void writePem(String file, Object content) throws IOException {
        try (JcaPEMWriter pem = new JcaPEMWriter(Files.newBufferedWriter(directory.resolve(file)))) {
            pem.writeObject(content);
        }
    }

    private KeyStore keyStore(String file) throws Exception {
        return KeyStore.getInstance(directory.resolve(file).toFile(), PASSWORD);
    }

    private AutoCloseable open(Map<String, String> settings) throws Exception {
        Map<String, String> all = new HashMap<>(settings);
        all.put("store", directory.resolve("store").toString());
        return (AutoCloseable) call(null, "open", Map.class, all);
    }

    /** A tilde stands for the test's directory. */
    private void execute(AutoCloseable broker, String statements) throws Exception {
        call(broker, "execute", String.class, statements.replace("~", directory + "/"));
    }

    private Object call(Object broker, String method, Class<?> type, Object argument) throws Exception {
        try {
            return loader.loadClass("dev.parley.runtime.Parley")
                    .getMethod(method, type)
                    .invoke(broker, argument);
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static SSLContext trusting(KeyStore certificates) throws Exception {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(certificates);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
