package dev.parley.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.SocketFactory;

/** Speaks HTTP over a plain socket, because the JDK's client refuses to send a malformed request. */
record RawHttpClient(URI server, String token, SocketFactory sockets) {

    record Answer(int status, String head, String body) {
        String success() {
            assertThat(status).as(body).isEqualTo(200);
            return body;
        }

        Map<String, Object> json() {
            org.openqa.selenium.json.Json parser = new org.openqa.selenium.json.Json();
            return parser.toType(success(), org.openqa.selenium.json.Json.MAP_TYPE);
        }

        @SuppressWarnings("unchecked")
        List<Map<String, Object>> list(String name) {
            return (List<Map<String, Object>>) json().get(name);
        }

        void assertRefused(int expected, String words) {
            assertThat(body).contains(words);
            assertThat(status).isEqualTo(expected);
        }
    }

    RawHttpClient(ServedShop shop, String token) {
        this(shop.address(), token, SocketFactory.getDefault());
    }

    Answer get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    List<Map<String, Object>> rows(String view) {
        return get("/api/v1/views/" + view).list("rows");
    }

    /** Posts a repair. Single quotes in the JSON stand for double quotes. */
    Answer repair(String name, String json, String... headers) {
        List<String> all = new ArrayList<>(List.of(headers));
        all.add("Content-Type: application/json");
        return send("POST", "/api/v1/repairs/" + name, json.replace('\'', '"'), all.toArray(String[]::new));
    }

    Answer send(String method, String path, String body, String... headers) {
        List<String> lines = new ArrayList<>(List.of(method + " " + path + " HTTP/1.1"));
        lines.addAll(List.of(headers));
        if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
            lines.add("Host: " + server.getAuthority());
        }
        if (token != null) {
            lines.add("Authorization: Bearer " + token);
        }
        lines.add("Content-Length: " + body.getBytes(UTF_8).length);
        try (Socket socket = connect()) {
            socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n" + body).getBytes(UTF_8));
            return read(socket);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Socket connect() throws IOException {
        Socket socket = sockets.createSocket(server.getHost(), server.getPort());
        socket.setSoTimeout((int) ServedShop.PATIENCE.toMillis());
        return socket;
    }

    private static Answer read(Socket socket) throws IOException {
        StringBuilder head = new StringBuilder();
        while (head.indexOf("\r\n\r\n") < 0) {
            int next = socket.getInputStream().read();
            if (next < 0) {
                throw new IOException("The server hung up");
            }
            head.append((char) next);
        }
        String length = head.toString().replaceFirst("(?s).*content-length: (\\d+).*|.*", "$1");
        byte[] body =
                socket.getInputStream().readNBytes(length.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(length));
        return new Answer(Integer.parseInt(head.substring(9, 12)), head.toString(), new String(body, UTF_8));
    }
}
