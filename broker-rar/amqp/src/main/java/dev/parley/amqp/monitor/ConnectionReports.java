package dev.parley.amqp.monitor;

import dev.parley.engine.monitor.ClientMonitor;
import io.netty.channel.Channel;
import io.netty.handler.ssl.SslHandler;
import org.apache.qpid.proton.amqp.messaging.Rejected;
import org.apache.qpid.proton.amqp.transaction.TransactionalState;
import org.apache.qpid.proton.amqp.transport.DeliveryState;
import org.jspecify.annotations.Nullable;

/** Reads from Netty's and Proton's objects what a connection reports. For the event loop. */
public final class ConnectionReports {
    private ConnectionReports() {}

    /** Null for clear text. */
    public static @Nullable String cipherOf(Channel socket) {
        SslHandler tls = socket.pipeline().get(SslHandler.class);
        return tls == null ? null : tls.engine().getSession().getCipherSuite();
    }

    /** Counts the answer to a send if it is a rejection, in a transaction or outside one. */
    public static void answered(ClientMonitor client, DeliveryState answer) {
        if (answer instanceof Rejected
                || (answer instanceof TransactionalState within && within.getOutcome() instanceof Rejected)) {
            client.sendRejected();
        }
    }
}
