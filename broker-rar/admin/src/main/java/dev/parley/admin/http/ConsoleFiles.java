package dev.parley.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.http.exchange.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's own files. They say nothing about the broker, so they need no token. */
final class ConsoleFiles {

    private static final Pattern NAME = Pattern.compile("/([a-z-]+\\.([a-z]+))");
    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    private ConsoleFiles() {}

    static Optional<Response> find(String path) {
        Matcher name = NAME.matcher(path.equals("/") ? "/index.html" : path);
        String type = name.matches() ? TYPES.get(name.group(2)) : null;
        if (type == null) {
            return Optional.empty();
        }
        try (InputStream file = ConsoleFiles.class.getResourceAsStream("console/" + name.group(1))) {
            return file == null
                    ? Optional.empty()
                    : Optional.of(Response.text(200, type, new String(file.readAllBytes(), UTF_8)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
