package dev.parley.amqp.monitor;

import dev.parley.admin.ClientInfo.Consumer.Kind;
import dev.parley.engine.monitor.ConsumerMonitor;
import dev.parley.engine.selector.Selector;
import dev.parley.jms.destination.DestinationAddress;
import dev.parley.jms.routing.MessageSource;
import dev.parley.jms.routing.Subscription;
import java.util.Optional;

/** What the views say that a receiving link reads. */
public final class ConsumerSubjects {
    private ConsumerSubjects() {}

    public static ConsumerMonitor.Subject ofConsumer(
            MessageSource messages, Selector selector, Subscription subscription) {
        DestinationAddress address = messages.address();
        return new ConsumerMonitor.Subject(
                kindOf(address),
                address.name(),
                address.isTopic() ? subscription.name() : null,
                selector.text(),
                catalog -> messages.source()
                        .filter(source -> source.existsIn(catalog))
                        .map(source -> source.queueIn(catalog)));
    }

    public static ConsumerMonitor.Subject ofBrowser(DestinationAddress address, Selector selector) {
        return new ConsumerMonitor.Subject(
                Kind.BROWSER, address.name(), null, selector.text(), catalog -> Optional.empty());
    }

    private static Kind kindOf(DestinationAddress address) {
        if (address.kind() == DestinationAddress.Kind.DIALOG) {
            return Kind.DIALOG;
        }
        return address.isTopic() ? Kind.TOPIC : Kind.QUEUE;
    }
}
