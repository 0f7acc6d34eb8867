package dev.parley.broker.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.admin.MessageInfo;
import dev.parley.broker.disk.Shop;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.testing.fixture.NetworkedBroker;
import dev.parley.testing.fixture.PostgresDump;
import dev.parley.testing.fixture.StoredFormat;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class QueuingOrderTest {

    @TempDir
    Path scratch;

    @ParameterizedTest
    @EnumSource
    void itGrowsThoughTheQueueEmptiesAndTheBrokerRestarts(StoredFormat format) throws Exception {
        StoreLocation store = format.empty(scratch);
        List<Long> orders = new ArrayList<>();
        for (int start = 0; start < 2; start++) {
            try (NetworkedBroker node = new NetworkedBroker(store, scratch, Duration.ZERO)) {
                if (start == 0) {
                    Shop.defined(node);
                }
                for (int i = 0; i < 2; i++) {
                    orders.add(orderOfNew(node, "order " + orders.size()));
                    assertThat(node.session.receive("ServerQueue").messages()).hasSize(1);
                }
            }
        }
        assertThat(orders).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void afterAMigrationItIsAboveThatOfMessagesThatHadGone() throws Exception {
        StoreLocation store = StoredFormat.SQLITE.shop("1", scratch);
        long highest;
        try (Connection released =
                DriverManager.getConnection("jdbc:sqlite:" + Path.of(store.identity(), "parley.db"))) {
            highest = Long.parseLong(
                    PostgresDump.column(released, "SELECT max(id) FROM message").get(0));
            assertThat(PostgresDump.column(released, "DELETE FROM message WHERE id > 3 RETURNING id"))
                    .isNotEmpty();
        }
        try (NetworkedBroker node = new NetworkedBroker(store, scratch, Duration.ZERO)) {
            assertThat(orderOfNew(node, "later")).isGreaterThan(highest);
        }
    }

    private static long orderOfNew(NetworkedBroker node, String text) {
        Shop.send(node.session, "Server", text);
        return node.views().queue("ServerQueue").stream()
                .filter(message -> message.text().equals(text))
                .mapToLong(MessageInfo::queuingOrder)
                .findFirst()
                .orElseThrow();
    }
}
