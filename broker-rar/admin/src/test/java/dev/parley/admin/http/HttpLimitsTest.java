package dev.parley.admin.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.parley.testing.CappedHeap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

@CappedHeap
class HttpLimitsTest extends ApiTest {

    @Test
    void requestsAreBounded() {
        admin.repair("enable-queue", "{'queue': '" + "q".repeat(20_000) + "'}").assertRefused(413, "Send less");
        admin.get("/health?" + "q".repeat(20_000)).assertRefused(400, "too long: the limit is 16384 bytes");
        admin.get("/health", "Filler: " + "q".repeat(20_000)).assertRefused(400, "too long: the limit is 16384 bytes");
        admin.get("/health?%zz").assertRefused(400, "broken escape");
    }

    @Test
    void connectionsAreBounded() throws IOException {
        List<Socket> idle = new ArrayList<>();
        try {
            while (idle.size() < HttpPort.MOST_CONNECTIONS) {
                idle.add(admin.connect());
            }
            assertThatThrownBy(() -> admin.get("/health")).isInstanceOf(UncheckedIOException.class);
            assertThat(shop.log).anyMatch(line -> line.contains("its limit of 128 connections"));
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
        await().atMost(ServedShop.PATIENCE)
                .ignoreException(UncheckedIOException.class)
                .until(() -> admin.get("/health").status() == 200);
    }
}
