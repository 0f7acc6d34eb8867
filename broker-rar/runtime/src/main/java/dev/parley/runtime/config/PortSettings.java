package dev.parley.runtime.config;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where a server for clients listens, and with which certificate.
 *
 * @param tls null for clear text, which only a loopback address may have
 */
public record PortSettings(
        InetSocketAddress address, @Nullable SSLContext tls) {
    /**
     * Reads the settings that start with a prefix, such as {@code httpPort}. Empty unless the port is set.
     *
     * @param secrets what its clients sign on with, for an error
     */
    public static Optional<PortSettings> of(SettingValues settings, String prefix, String secrets) {
        NamedValues values = settings.all();
        if (values.text(prefix + "Port").isEmpty()) {
            return Optional.empty();
        }
        int port = values.number(prefix + "Port", 0, 0, 65_535);
        InetAddress address = address(values, prefix + "Address");
        SSLContext tls = values.text(prefix + "KeyStore")
                .map(file -> tls(settings, prefix + "KeyStore", file.strip()))
                .orElse(null);
        if (tls == null && !address.isLoopbackAddress()) {
            throw values.wrong(
                    prefix + "Address",
                    "is %s, where %s would cross the network in clear text. Set '%sKeyStore' for TLS, or use a loopback address"
                            .formatted(address.getHostAddress(), secrets, prefix));
        }
        return Optional.of(new PortSettings(new InetSocketAddress(address, port), tls));
    }

    @SuppressWarnings("AddressSelection") // One socket has one address.
    private static InetAddress address(NamedValues values, String setting) {
        String name = values.text(setting).orElse("127.0.0.1").strip();
        try {
            return InetAddress.getByName(name);
        } catch (UnknownHostException e) {
            throw values.wrong(
                    setting, "is '" + name + "', which is unknown. Give an address of this machine, with no port");
        }
    }

    private static SSLContext tls(SettingValues settings, String setting, String file) {
        char[] password = settings.secret(setting + "Password").orElse("").toCharArray();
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
                            setting,
                            "is %s, which cannot be used: %s. Give a PKCS#12 file with a certificate and its key, and its password in '%sPassword'"
                                    .formatted(file, e.getMessage(), setting));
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
