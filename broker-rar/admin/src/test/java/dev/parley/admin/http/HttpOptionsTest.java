package dev.parley.admin.http;

import static dev.parley.admin.http.ServedShop.ADMIN;
import static dev.parley.admin.http.ServedShop.READ_ONLY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.admin.http.exchange.Role;
import dev.parley.runtime.config.Settings;
import dev.parley.tsql.keys.Credential;
import dev.parley.tsql.keys.EncryptedKeys;
import dev.parley.tsql.keys.SelfSignedCertificate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpOptionsTest {

    @TempDir
    Path directory;

    @Test
    void theApiIsOffWithoutAPortAndOnLoopbackWithOne() {
        assertThat(options(Map.of("httpAdminToken", ADMIN))).isEmpty();
        assertThat(options(Map.of("httpPort", "8484", "httpAdminToken", ADMIN))
                        .orElseThrow()
                        .address())
                .hasToString("/127.0.0.1:8484");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            httpReadToken      | ''                    | needs a token
            httpReadToken      | hunter2               | must have 16 to 1024 ASCII characters
            httpAdminToken     | read-0123456789abcdef | is the same as
            httpAdminTokenFile | nowhere               | cannot be read
            httpReadTokenFile  | pom.xml               | Remove one of them
            httpAddress        | 0.0.0.0               | Set 'httpKeyStore' for TLS
            httpKeyStore       | pom.xml               | Give a PKCS#12 file
            httpKeyStore       | nowhere               | Give a PKCS#12 file
            httpPort           | 65536                 | from 0 to 65535
            traceUrl           | javascript:{traceId}  | Give an http or https address
            traceUrl           | http://localhost/x    | that has {traceId}
            traceUrl           | http://{traceId}/     | after its host
            """)
    void whatIsWrongOrUnsafeIsRefusedWithoutQuotingAToken(String name, String value, String words) {
        Map<String, String> settings = new HashMap<>(Map.of("httpPort", "0", "httpReadToken", READ_ONLY));
        settings.put(name, value);

        assertThatThrownBy(() -> options(settings))
                .hasMessageContainingAll(name, words)
                .hasMessageNotContainingAny(READ_ONLY, "hunter2");
    }

    @ParameterizedTest
    @CsvSource({"UTF-8, '%s'", "UTF-8, '\uFEFF %s\u00A0%n'", "UTF-16LE, '\uFEFF%s \r\n'"})
    void aTokenFileIsReadHoweverItWasSaved(String charset, String layout) throws IOException {
        Path file =
                Files.write(directory.resolve("token"), layout.formatted(ADMIN).getBytes(charset));

        BearerToken token = options(Map.of("httpPort", "0", "httpAdminTokenFile", file.toString()))
                .orElseThrow()
                .tokens()
                .get(Role.ADMIN);

        assertThat(token.matches(new BearerToken(ADMIN))).isTrue();
    }

    @Test
    void withAKeyStoreOnlyTlsIsSpokenAndAnyNameIsServed() throws Exception {
        Credential own = new SelfSignedCertificate("localhost", null, null).generate(Instant.now());
        Path file = Files.write(
                directory.resolve("tls.p12"), EncryptedKeys.writePkcs12(own.certificate(), own.privateKey(), "secret"));
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry("parley", own.certificate());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);

        try (ServedShop shop = new ServedShop(
                directory.resolve("store"),
                Map.of("httpKeyStore", file.toString(), "httpKeyStorePassword", "secret"))) {
            RawHttpClient client = new RawHttpClient(shop.address(), ADMIN, tls.getSocketFactory());

            assertThat(shop.address()).hasScheme("https");
            assertThat(client.get("/health", "Host: shop.example").json()).containsEntry("status", "UP");
            assertThatThrownBy(() -> new RawHttpClient(shop, ADMIN).get("/health"))
                    .isInstanceOf(UncheckedIOException.class);
        }
    }

    @Test
    void aPortThatIsTakenIsNamedAndIsFreeAgainOnceItsBrokerHasClosed() {
        Map<String, String> samePort;
        try (ServedShop first = new ServedShop(directory.resolve("first"))) {
            samePort = Map.of("httpPort", String.valueOf(first.address().getPort()));

            assertThatThrownBy(() -> new ServedShop(directory.resolve("second"), samePort))
                    .hasMessageContainingAll(
                            "cannot listen on " + first.address().getAuthority(), "'httpPort'");
        }
        try (ServedShop second = new ServedShop(directory.resolve("second"), samePort)) {
            assertThat(new RawHttpClient(second, ADMIN).get("/health").status()).isEqualTo(200);
        }
    }

    private Optional<HttpOptions> options(Map<String, String> settings) {
        return HttpOptions.of(Settings.resolve(settings, directory).values());
    }
}
