package dev.parley.admin.http;

import dev.parley.admin.http.exchange.Role;
import dev.parley.runtime.config.SettingValues;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The settings of the HTTP API, checked. */
record HttpOptions(
        InetSocketAddress address, @Nullable SSLContext tls, Map<Role, BearerToken> tokens, Optional<String> traceUrl) {

    private static final int SHORTEST_TOKEN = 16;
    private static final int LONGEST_TOKEN = 1024;
    private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)https?://[^\\s/?#{}\\\\]+[/?#]\\S*");

    /** Empty while the API is off. */
    static Optional<HttpOptions> of(SettingValues settings) {
        if (settings.all().text("httpPort").isEmpty()) {
            return Optional.empty();
        }
        int port = settings.all().number("httpPort", 0, 0, 65_535);
        InetAddress address = address(settings);
        SSLContext tls = settings.all()
                .text("httpKeyStore")
                .map(file -> tls(settings, file.strip()))
                .orElse(null);
        if (tls == null && !address.isLoopbackAddress()) {
            throw settings.all()
                    .wrong(
                            "httpAddress",
                            "is " + address.getHostAddress()
                                    + ", where tokens would cross the network in clear text. Set 'httpKeyStore' for TLS, or use a loopback address");
        }
        return Optional.of(
                new HttpOptions(new InetSocketAddress(address, port), tls, tokens(settings), traceUrl(settings)));
    }

    /** The console makes a link of it, so it must not be able to run a script. */
    private static Optional<String> traceUrl(SettingValues settings) {
        return settings.all().text("traceUrl").map(String::strip).map(template -> {
            if (!WEB_ADDRESS.matcher(template).matches() || !template.contains("{traceId}")) {
                throw settings.all()
                        .wrong(
                                "traceUrl",
                                "is '" + template
                                        + "'. Give an http or https address that has {traceId} after its host, such as http://localhost:16686/trace/{traceId}");
            }
            return template;
        });
    }

    @SuppressWarnings("AddressSelection") // One socket has one address.
    private static InetAddress address(SettingValues settings) {
        String name = settings.all().text("httpAddress").orElse("127.0.0.1").strip();
        try {
            return InetAddress.getByName(name);
        } catch (UnknownHostException e) {
            throw settings.all()
                    .wrong(
                            "httpAddress",
                            "is '" + name + "', which is unknown. Give an address of this machine, with no port");
        }
    }

    private static Map<Role, BearerToken> tokens(SettingValues settings) {
        Optional<BearerToken> admin = token(settings, "httpAdminToken");
        Optional<BearerToken> readOnly = token(settings, "httpReadToken");
        if (admin.isPresent() && readOnly.isPresent() && admin.get().matches(readOnly.get())) {
            throw settings.all().wrong("httpReadToken", "is the same as 'httpAdminToken'. Give each its own");
        }
        Map<Role, BearerToken> tokens = new EnumMap<>(Role.class);
        admin.ifPresent(token -> tokens.put(Role.ADMIN, token));
        readOnly.ifPresent(token -> tokens.put(Role.READ_ONLY, token));
        if (tokens.isEmpty()) {
            throw settings.all()
                    .wrong(
                            "httpPort",
                            "is set, but the HTTP API needs a token. Set 'httpAdminToken' or 'httpReadToken', or name a file with 'httpAdminTokenFile' or 'httpReadTokenFile'");
        }
        return tokens;
    }

    private static Optional<BearerToken> token(SettingValues settings, String name) {
        // Editors and web pages leave spaces of all kinds around what is pasted.
        return settings.secret(name)
                .map(text -> text.replaceAll("^[\\h\\p{C}]+|[\\h\\p{C}]+$", ""))
                .map(secret -> {
                    if (!secret.matches("[!-~]{" + SHORTEST_TOKEN + "," + LONGEST_TOKEN + "}")) {
                        throw settings.all()
                                .wrong(
                                        name,
                                        "must have %d to %d ASCII characters, and no space. Make one with: openssl rand -hex 32"
                                                .formatted(SHORTEST_TOKEN, LONGEST_TOKEN));
                    }
                    return new BearerToken(secret);
                });
    }

    private static SSLContext tls(SettingValues settings, String file) {
        char[] password = settings.secret("httpKeyStorePassword").orElse("").toCharArray();
        try {
            KeyStore store = KeyStore.getInstance(new File(file), password);
            requireKey(store);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
            throw settings.all()
                    .wrong(
                            "httpKeyStore",
                            "is " + file + ", which cannot be used: " + e.getMessage()
                                    + ". Give a PKCS#12 file with a certificate and its key, and its password in 'httpKeyStorePassword'");
        }
    }

    private static void requireKey(KeyStore store) throws GeneralSecurityException {
        for (String alias : Collections.list(store.aliases())) {
            if (store.getCertificateChain(alias) != null) {
                return;
            }
        }
        throw new GeneralSecurityException("it holds no private key");
    }
}
