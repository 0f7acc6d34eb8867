package dev.parley.it.adapter.work;

import dev.parley.BrokerConnectionFactory;
import dev.parley.BrokerSession;
import dev.parley.Delivery;
import dev.parley.DialogListener;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.EJB;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jboss.ejb3.annotation.ResourceAdapter;

/** Writes a row for each message. The text of a message names its run, and with that any failure to cause. */
@ResourceAdapter("parley.rar")
@MessageDriven(activationConfig = @ActivationConfigProperty(propertyName = "queue", propertyValue = "WorkQueue"))
public class Worker implements DialogListener {
    public static final String HANGING = "The worker hangs";

    private static final AtomicBoolean HAS_HUNG = new AtomicBoolean();
    private static final AtomicInteger MOST_AT_ONCE = new AtomicInteger();
    private static final AtomicInteger SHARED_GROUPS = new AtomicInteger();
    private static final Set<UUID> BUSY = ConcurrentHashMap.newKeySet();

    @Resource(lookup = "java:/parley/ConnectionFactory")
    BrokerConnectionFactory broker;

    @Resource
    MessageDrivenContext context;

    @EJB
    Rows rows;

    @Path("readers")
    public static class Report {
        @GET
        public String get() {
            return MOST_AT_ONCE + " at once, " + SHARED_GROUPS + " shared";
        }
    }

    @Override
    public void onDelivery(Delivery delivery) {
        if (!BUSY.add(delivery.groupId())) {
            SHARED_GROUPS.incrementAndGet();
        }
        MOST_AT_ONCE.accumulateAndGet(BUSY.size(), Math::max);
        try {
            delivery.messages().forEach(this::handle);
        } finally {
            BUSY.remove(delivery.groupId());
        }
    }

    private void handle(ReceivedMessage message) {
        if (message.kind() != MessageKind.APPLICATION) {
            message.dialog().end();
        } else if (message.text().equals("echo")) {
            try (BrokerSession session = broker.createSession()) {
                session.resume(message.dialog().handle()).send("DEFAULT", "echo");
            }
        } else if (!context.getRollbackOnly()) {
            rows.add(message.text(), message.dialog().handle(), message.sequenceNumber(), message.attempt());
            failIfChosen(message);
            if (message.text().equals("hang")) {
                hangOnce();
            }
        }
    }

    /** Only the first time: an interrupted delivery comes again as attempt 1. */
    private static void hangOnce() {
        if (!HAS_HUNG.getAndSet(true)) {
            System.out.println(HANGING);
            try {
                Thread.sleep(100_000);
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private void failIfChosen(ReceivedMessage message) {
        int lot = (Integer) message.headers().get("lot");
        if (message.text().equals("rollbacks") && message.attempt() == 1) {
            if (lot < 4) {
                context.setRollbackOnly();
            } else if (lot < 8) {
                throw new IllegalStateException("Chosen by lot");
            }
        }
    }
}
