package dev.parley.admin.http.exchange;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A whole request, apart from its connection.
 *
 * @param headers by their names in lower case
 */
public record Request(
        String method,
        String path,
        Map<String, List<String>> query,
        Map<String, String> headers,
        String body,
        String client) {

    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name));
    }

    /** Leaves out the headers, which hold the token. */
    @Override
    public String toString() {
        return method + " " + Json.line(path) + " from " + client;
    }
}
