package dev.parley.adapter.inbound;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.adapter.server.FakeServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It sets the server's directory")
class DeliveryTimeoutTest {
    @Test
    void aTimeoutThatOpenLibertyWouldIgnoreIsRefused() {
        try (FakeServer liberty = new FakeServer().property("server.output.dir", "target")) {
            assertThatThrownBy(() -> DeliveryTimeout.of(3))
                    .hasMessageContainingAll("'transactionTimeout'", "ibm-ejb-jar-ext.xml");
            assertThatCode(() -> DeliveryTimeout.of(0)).doesNotThrowAnyException();
        }
    }
}
