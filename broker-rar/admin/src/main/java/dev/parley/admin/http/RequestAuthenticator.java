package dev.parley.admin.http;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.util.Map;
import java.util.Set;

/** Decides who may ask. No cookie is ever read, so a browser adds no authority to a request by itself. */
record RequestAuthenticator(HttpOptions options) {

    private static final String BEARER = "Bearer ";

    /**
     * A foreign page can point its own name at this machine, and then counts as the same origin. With TLS the
     * certificate stops that. Without it, only names that no one else controls are served.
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

    /** The browser's own verdict comes first, as it is right behind a proxy too. */
    private boolean isCrossSite(Request request) {
        String own = (options.tls() == null ? "http://" : "https://")
                + request.header("host").orElse("");
        return request.header("sec-fetch-site")
                .map(site -> !Set.of("same-origin", "none").contains(site))
                .or(() -> request.header("origin").map(origin -> !origin.equalsIgnoreCase(own)))
                .orElse(false);
    }
}
