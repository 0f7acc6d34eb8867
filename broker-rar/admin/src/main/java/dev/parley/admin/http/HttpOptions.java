package dev.parley.admin.http;

import dev.parley.admin.http.exchange.Role;
import dev.parley.runtime.config.PortSettings;
import dev.parley.runtime.config.SettingValues;
import java.net.InetSocketAddress;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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
        return PortSettings.of(settings, "http", "tokens")
                .map(port -> new HttpOptions(port.address(), port.tls(), tokens(settings), traceUrl(settings)));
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
}
