package dev.parley.admin.http;

import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.Request;
import dev.parley.admin.http.exchange.Role;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Map;
import java.util.Set;

/** Authenticates requests by their bearer token. No cookie is read, so a browser never sends credentials by itself. */
record RequestAuthenticator(HttpOptions options) {

    private static final String BEARER = "Bearer ";

    /**
     * Guards against DNS rebinding, where another site points its own name at this machine to count as the same origin.
     * With TLS the certificate prevents that. Without TLS, only loopback names are served.
     */
    void requireOwnHost(Request request) {
        String host = request.header("host").orElse("").replaceFirst(":[0-9]*$", "");
        InetAddress literal = NetUtil.createInetAddressFromIpAddressString(host);
        boolean loopback = literal != null ? literal.isLoopbackAddress() : host.equalsIgnoreCase("localhost");
        if (options.tls() == null && !loopback) {
            throw new HttpStatusException(
                    421, "Without TLS, Parley answers only to localhost and loopback addresses. Use one of those.");
        }
    }

    Role roleOf(Request request) {
        if (isCrossSite(request)) {
            throw new HttpStatusException(
                    403, "Parley takes no requests from the pages of other sites. Use its own console.");
        }
        BearerToken offered = new BearerToken(request.header("authorization")
                .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(value -> value.substring(BEARER.length()).strip())
                .orElse(""));
        return options.tokens().entrySet().stream()
                .filter(known -> known.getValue().matches(offered))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElseThrow(
                        () -> new HttpStatusException(
                                401,
                                "The token is missing or wrong. Send the admin or read-only token as 'Authorization: Bearer'."));
    }

    /** Prefers the browser's Sec-Fetch-Site header to Origin, because it is also right behind a proxy. */
    private boolean isCrossSite(Request request) {
        String own = (options.tls() == null ? "http://" : "https://")
                + request.header("host").orElse("");
        return request.header("sec-fetch-site")
                .map(site -> !Set.of("same-origin", "none").contains(site))
                .or(() -> request.header("origin").map(origin -> !origin.equalsIgnoreCase(own)))
                .orElse(false);
    }
}
