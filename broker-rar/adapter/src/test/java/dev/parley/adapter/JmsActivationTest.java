package dev.parley.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.engine.security.Credentials;
import dev.parley.jms.ParleyQueue;
import dev.parley.jms.ParleyTopic;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.runtime.config.NamedValues;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.beans.PropertyDescriptor;
import java.util.Map;
import java.util.Optional;
import javax.naming.NameNotFoundException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The activation properties of a bean that was written for Artemis. */
class JmsActivationTest {

    private static final Queue ORDERS = new ParleyQueue("Orders");
    private static final Queue FOREIGN = () -> "jms.queue.Other";
    private static final Map<String, Object> JNDI = Map.of(
            "queue/Orders",
            ORDERS,
            "Foreign",
            FOREIGN,
            "News",
            new ParleyTopic("Headlines"),
            "http://shop/orders",
            ORDERS);

    private final JmsServer server = new JmsServer();

    @ParameterizedTest
    @CsvSource({
        "connectorClassName, org.apache.activemq.artemis.core.remoting.impl.netty.NettyConnectorFactory",
        "connectionParameters, host=localhost;password=secret",
        "jndiParams, java.naming.security.credentials=secret",
        "discoveryAddress, localhost",
        "jgroupsFile, jgroups.xml",
        "preAcknowledge, true",
        "consumerMaxRate, 10",
        "deserializationDenyList, com.shop",
        "queuePrefix, shop."
    })
    void whatParleyCannotHonourIsRefusedByName(String property, String value) throws Exception {
        JmsActivationSpec spec = spec(Map.of(property, value));

        assertThatThrownBy(spec::check)
                .hasMessageContaining("'" + property + "'")
                .hasMessageNotContaining("secret");
    }

    @Test
    void harmlessPropertiesAreAcceptedAndThePasswordIsNotShown() throws Exception {
        JmsActivationSpec spec = spec(Map.of(
                "connectorClassName", "org.apache.activemq.artemis.core.remoting.impl.invm.InVMConnectorFactory",
                "connectionParameters", "server-id=0",
                "consumerWindowSize", "0",
                "HA", "true",
                "queuePrefix", "jms.queue.",
                "clientID", "till",
                "userName", "shop",
                "password", "secret"));

        spec.check();

        assertThat(spec.getClientId()).isEqualTo("till");
        assertThat(spec.login()).contains(new Credentials("shop", "secret"));
        assertThat(spec.toString()).doesNotContain("secret");
    }

    @Test
    void aDestinationIsLookedUpFirst() {
        assertThat(found(Map.of("destination", "queue/Orders"))).contains(ORDERS);
        assertThat(found(Map.of("destination", "News"))).contains(new ParleyTopic("Headlines"));
        assertThat(lookups(Map.of("destination", "queue/Orders")).destination(false))
                .isEmpty();
    }

    @Test
    void aPlainNameIsKeptIfJndiHasNothingOfParleysThatFits() {
        assertThat(found(Map.of("destination", "Unbound"))).isEmpty();
        assertThat(found(Map.of("destination", "Foreign"))).isEmpty();
        assertThat(found(Map.of("destination", "News", "destinationType", "javax.jms.Queue")))
                .isEmpty();
        assertThat(found(Map.of("destination", "http://shop/orders"))).isEmpty();
    }

    @Test
    void anUnboundNameMeansItsLastPartOnlyIfThatIsDeclared() throws JMSException {
        Map<String, String> unbound = Map.of("destinationLookup", "jms/queue/Orders");
        assertThatThrownBy(() -> found(unbound)).hasMessageContaining("cannot be looked up");

        server.declare(DestinationAddress.of(ORDERS));
        server.declare(DestinationAddress.ofQueue("shop/Orders"));

        assertThat(found(unbound)).contains(ORDERS);
        assertThat(lookups(Map.of()).byLastPart("shop/Orders")).isEmpty();
        assertThat(lookups(Map.of("destinationType", "jakarta.jms.Topic")).byLastPart("topic/Orders"))
                .isEmpty();
    }

    private Optional<Destination> found(Map<String, String> properties) {
        return lookups(properties).destination(true);
    }

    private JmsLookups lookups(Map<String, String> properties) {
        return new JmsLookups(
                new NamedValues("activation property", properties.keySet(), properties),
                server,
                name -> Optional.ofNullable(JNDI.get(name)).orElseThrow(NameNotFoundException::new));
    }

    private static JmsActivationSpec spec(Map<String, String> properties) throws Exception {
        JmsActivationSpec spec = new JmsActivationSpec();
        for (Map.Entry<String, String> property : properties.entrySet()) {
            new PropertyDescriptor(property.getKey(), JmsActivationSpec.class, null, setterOf(property.getKey()))
                    .getWriteMethod()
                    .invoke(spec, property.getValue());
        }
        return spec;
    }

    private static String setterOf(String property) {
        return "set" + Character.toUpperCase(property.charAt(0)) + property.substring(1);
    }
}
