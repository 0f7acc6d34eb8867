package dev.parley.admin.http;

import jakarta.jms.JMSContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.qpid.jms.JmsConnectionFactory;

/** Qpid JMS clients of a {@link ServedShop} that has been given {@link #SETTINGS}. */
final class AmqpClients implements AutoCloseable {
    static final Map<String, String> SETTINGS = Map.of("amqpPort", "0");

    private static final String PASSWORD = "secret-of-app";

    private final List<JMSContext> opened = new ArrayList<>();
    private final String address;

    AmqpClients(ServedShop shop) {
        shop.execute("CREATE LOGIN app WITH PASSWORD = '" + PASSWORD
                + "'; CREATE USER app FOR LOGIN app; GRANT CONTROL TO app;");
        address = shop.log.stream()
                .filter(line -> line.startsWith("Parley listens for AMQP clients"))
                .map(line -> line.substring(line.indexOf("amqp://"), line.length() - 1))
                .findFirst()
                .orElseThrow();
    }

    /** It settles only what it is told to acknowledge. */
    JMSContext connect(String clientId, int prefetch) {
        JmsConnectionFactory factory =
                new JmsConnectionFactory("app", PASSWORD, address + "?jms.prefetchPolicy.all=" + prefetch);
        factory.setClientID(clientId);
        JMSContext context = factory.createContext(JMSContext.CLIENT_ACKNOWLEDGE);
        opened.add(context);
        return context;
    }

    @Override
    public void close() {
        opened.forEach(JMSContext::close);
    }
}
