package dev.parley.it.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Installation;
import dev.parley.it.server.WildFly;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShopFailureIT {
    @Test
    @Tag("stress")
    void anOrderThatMissesItsDeadlineIsUndoneEvenIfThePaymentGoesThroughLater() {
        try (WildFly server = new WildFly("shop-deadline")) {
            Shop shop = new Shop(server.property("shop.deadlineSeconds", 8));
            server.management().deliver("parley-shop.war", "Payments", false);

            assertThat(shop.verdict(shop.place("LAMP", 2)).getString("reason")).isEqualTo("No answer in time");
            server.management().deliver("parley-shop.war", "Payments", true);

            await().atMost(WildFly.PATIENCE)
                    .untilAsserted(() -> assertThat(shop.totals())
                            .containsExactly(
                                    "1 orders REJECTED", "1 reservations, 1 released", "1 payments, 1 refunded"));
            assertThat(shop.faults()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @Tag("stress")
    void everyAcceptedOrderIsConfirmedOnceAfterAKill(boolean asSubsystem) {
        try (WildFly server = Installation.server("shop-kill")) {
            Shop shop = asSubsystem ? Shop.installedIn(server) : new Shop(server);

            shop.killAfter(50);
            server.start();

            await().atMost(WildFly.PATIENCE).until(shop::faults, List::isEmpty);
            assertThat(shop.accepted())
                    .hasSizeGreaterThanOrEqualTo(50)
                    .map(id -> shop.order(id).getString("status"))
                    .containsOnly("CONFIRMED");
        }
    }
}
