package dev.parley.amqp.client;

import dev.parley.amqp.limit.AmqpLimits;
import dev.parley.amqp.limit.ByteBudget;
import dev.parley.amqp.message.OutgoingMessages;
import dev.parley.amqp.message.SectionCodec;
import dev.parley.engine.monitor.ClientMonitor;
import dev.parley.engine.security.Caller;
import dev.parley.engine.transaction.Statements;
import dev.parley.jms.routing.CompetingConsumers;
import dev.parley.jms.routing.JmsBroker;
import dev.parley.jms.routing.MessageSource;
import jakarta.jms.JMSException;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What the links of one connection share.
 *
 * @param backlog the messages that wait to be written to the client
 * @param wake has the connection's worker run soon
 */
record ClientContext(
        ClientNames names,
        Supplier<Caller> caller,
        JmsBroker broker,
        JmsBroker.Routing routing,
        SectionCodec codec,
        AmqpLimits limits,
        ByteBudget.Account backlog,
        Runnable wake,
        CompetingConsumers competitors,
        ClientMonitor monitor) {
    byte[] encode(MessageSource.Taken message) throws JMSException {
        return OutgoingMessages.encode(message, codec, broker.currentTimeMillis());
    }

    /** Has work run with the permissions of the client's user. */
    <T> Function<Statements, T> asUser(Function<Statements, T> work) {
        return Statements.as(caller.get(), work);
    }
}
