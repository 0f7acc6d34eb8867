package dev.parley.jms.routing;

import dev.parley.engine.Engine;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.ReceiveSource;
import dev.parley.jms.destination.Address;
import dev.parley.jms.destination.MistakenNames;
import dev.parley.jms.message.Incoming;
import dev.parley.jms.message.Recipient;
import dev.parley.jms.selector.Selector;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.stream.StreamSupport;

/** Opens what consumers and browsers read. Thread-safe. */
public final class Sources {
    private final Engine engine;
    private final Queues queues;
    private final Holds holds;

    public Sources(Engine engine, Queues queues, Holds holds) {
        this.engine = engine;
        this.queues = queues;
        this.holds = holds;
    }

    /** The subscription counts only for a topic, whose selector is then applied as messages are published. */
    public Source open(Address address, Selector selector, Subscription subscription) throws JMSException {
        MistakenNames.refuse(address, engine.catalogs());
        Wanted wanted = new Wanted(engine, address.isTopic() ? Selector.ALL : selector, address.systemMessages());
        queues.provideDeadLetters();
        if (address.kind() == Address.Kind.DIALOG) {
            return new Source(engine, address, wanted, null, null);
        }
        if (!address.isTopic()) {
            ReceiveSource source = queues.source(address, wanted);
            queues.guard().receives(source);
            return new Source(engine, address, wanted, source, null);
        }
        if (address.isTemporary() && subscription.durable()) {
            throw new InvalidDestinationException(
                    "'" + address.name() + "' is temporary, so a subscription to it cannot be durable.");
        }
        queues.guard().subscribes(address.name());
        Holds.Hold hold = subscription.join(holds, address.name(), selector);
        return new Source(engine, address, wanted, queues.source(hold.id(), wanted), hold);
    }

    /** Each iteration reads the queue afresh. */
    public Iterable<Message> browse(Address address, Selector selector, Recipient recipient) throws JMSException {
        MistakenNames.refuse(address, engine.catalogs());
        Wanted wanted = new Wanted(engine, selector, address.systemMessages());
        ReceiveSource source = queues.source(address, wanted);
        queues.guard().reads(source);
        return () -> {
            queues.guard().reads(source);
            Iterable<Received> waiting =
                    () -> engine.browse(source.servicesIn(engine.catalogs().current()));
            return StreamSupport.stream(waiting.spliterator(), false)
                    .filter(wanted::shows)
                    .<Message>map(received -> Incoming.of(received, recipient))
                    .iterator();
        };
    }
}
