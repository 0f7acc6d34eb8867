package dev.parley.admin.http.exchange;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;

/** An answer, with the headers that every answer has. */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Response(int status, Map<String, String> headers, byte[] body) {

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

    public static Response text(int status, String type, String text) {
        return new Response(status, ALWAYS, text.getBytes(UTF_8)).with("Content-Type", type + "; charset=utf-8");
    }

    /** Bytes that a browser saves, and never shows. */
    public static Response download(byte[] bytes) {
        return new Response(200, ALWAYS, bytes)
                .with("Content-Type", "application/octet-stream")
                .with("Content-Disposition", "attachment");
    }

    public static Response json(int status, Object value) {
        return text(status, "application/json", Json.line(value) + "\n");
    }

    public static Response error(int status, String reason) {
        Response response = json(status, Map.of("error", reason));
        return status == 401 ? response.with("WWW-Authenticate", "Bearer") : response;
    }

    public Response with(String header, String value) {
        Map<String, String> all = new HashMap<>(headers);
        all.put(header, value);
        return new Response(status, all, body);
    }
}
