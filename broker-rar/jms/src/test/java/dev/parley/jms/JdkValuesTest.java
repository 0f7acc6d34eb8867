package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Serializable;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.xml.datatype.DatatypeFactory;
import javax.xml.namespace.QName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class JdkValuesTest extends JmsTest {
    static Stream<Object> values() {
        return Stream.of(
                new GregorianCalendar(2020, 1, 29),
                DatatypeFactory.newDefaultInstance().newXMLGregorianCalendar("2020-02-29T10:00:00Z"),
                new QName("urn:shop", "order"),
                new ConcurrentHashMap<>(Map.of("a", 1)),
                new CopyOnWriteArrayList<>(List.of("a")),
                new AtomicInteger(7),
                TimeUnit.DAYS,
                NEWS);
    }

    @ParameterizedTest
    @MethodSource("values")
    void anObjectMessageMayHoldOne(Serializable value) {
        context.createProducer().send(ORDERS, value);

        Object received = context.createConsumer(ORDERS).receiveBody(Serializable.class, PATIENCE);

        assertThat(received).hasSameClassAs(value);
        // An AtomicInteger equals only itself.
        assertThat(received instanceof AtomicInteger number ? number.get() : received)
                .isEqualTo(value instanceof AtomicInteger number ? number.get() : value);
    }
}
