package dev.parley.admin.http;

import java.util.HashMap;
import java.util.Map;

/** An answer, with the headers that every answer has. */
record Response(int status, Map<String, String> headers, String body) {

    /** The content security policy: only the console's own files may load or run, and no string can become markup. */
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Map<String, String> ALWAYS = Map.of(
            "Content-Security-Policy", POLICY,
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "no-referrer",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cross-Origin-Opener-Policy", "same-origin",
            "Cache-Control", "no-store");

    static Response text(int status, String type, String text) {
        return new Response(status, ALWAYS, text).with("Content-Type", type + "; charset=utf-8");
    }

    static Response json(int status, Object value) {
        return text(status, "application/json", Json.line(value) + "\n");
    }

    static Response error(int status, String reason) {
        Response response = json(status, Map.of("error", reason));
        return status == 401 ? response.with("WWW-Authenticate", "Bearer") : response;
    }

    Response with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Response(status, all, body);
    }
}
