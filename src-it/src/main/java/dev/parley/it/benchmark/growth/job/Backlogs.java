package dev.parley.it.benchmark.growth.job;

import dev.parley.BrokerSession;
import dev.parley.Dialog;
import dev.parley.MessageKind;
import dev.parley.ReceivedMessage;
import dev.parley.it.benchmark.growth.Trial;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;

/** Fills and empties the jobs' queues. Each queue has one service, of the same name. */
final class Backlogs {
    static final String FROM = "Sender";
    static final String TO = "Target";
    static final String OTHER = "Other";

    private static final int PER_COMMIT = 200;

    private Backlogs() {}

    /** Defines {@link #FROM}, {@link #TO} and {@link #OTHER}. */
    static void define(Trial trial) {
        trial.parley().execute(service(FROM) + service(TO) + service(OTHER));
    }

    static String service(String name) {
        return "CREATE QUEUE %1$s; CREATE SERVICE %1$s ON QUEUE %1$s ([DEFAULT]);%n".formatted(name);
    }

    /** Sends the JMS messages "m0", "m1" and so on. */
    static void plain(Trial trial, String queue, int count) {
        plain(trial, queue, count, (producer, number) -> {});
    }

    static void plain(Trial trial, String queue, int count, ObjIntConsumer<JMSProducer> options) {
        try (JMSContext context = trial.jms(JMSContext.SESSION_TRANSACTED)) {
            Queue destination = context.createQueue(queue);
            for (int number = 0; number < count; number++) {
                JMSProducer producer = context.createProducer().setJMSCorrelationID("other" + number);
                options.accept(producer, number);
                producer.send(destination, "m" + number);
                if (number % PER_COMMIT == PER_COMMIT - 1) {
                    context.commit();
                }
            }
            context.commit();
        }
    }

    /** Receives what {@link #plain} has sent, which must come in order. */
    static void drainPlain(Trial trial, String queue, int count) {
        try (JMSContext context = trial.jms(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = context.createConsumer(context.createQueue(queue));
            for (int number = 0; number < count; number++) {
                Checks.nextText(consumer, "m" + number);
                commitSometimes(context, number);
            }
            context.commit();
        }
    }

    /** Often enough that the length of a transaction plays no part. */
    static void commitSometimes(JMSContext context, int number) {
        if (number % 20 == 19) {
            context.commit();
        }
    }

    /** Begins dialogs with one message each, and returns the initiators' handles. */
    static List<UUID> dialogs(Trial trial, String from, String to, int count) {
        List<UUID> handles = new ArrayList<>();
        inBatches(trial, count, session -> {
            Dialog dialog = session.dialog().from(from).to(to).begin();
            dialog.send("DEFAULT", "x");
            handles.add(dialog.handle());
        });
        return handles;
    }

    /** Takes so many messages of one kind from dialogs that have one each. */
    static void drainDialogs(Trial trial, String queue, int count, MessageKind kind) {
        try (BrokerSession session = trial.parley().createSession()) {
            for (int number = 0; number < count; number++) {
                Checks.same("The kind of message", kind, next(session, queue).kind());
            }
        }
    }

    static ReceivedMessage next(BrokerSession session, String queue) {
        return session.receive(queue).waitUpTo(Checks.PATIENCE).first().orElseThrow();
    }

    static void inBatches(Trial trial, int count, Consumer<BrokerSession> work) {
        try (BrokerSession session = trial.parley().createSession()) {
            for (int done = 0; done < count; done += PER_COMMIT) {
                session.begin();
                for (int number = done; number < Math.min(count, done + PER_COMMIT); number++) {
                    work.accept(session);
                }
                session.commit();
            }
        }
    }

    static void checkDepth(Trial trial, String queue, long expected) {
        Checks.count(
                "messages in " + queue,
                expected,
                trial.parley().views().queue(queue).withoutBodies().stream().count());
    }

    /** Random, so that no store can compress it. */
    static byte[] body(int bytes) {
        byte[] body = new byte[bytes];
        new SplittableRandom(bytes).nextBytes(body);
        return body;
    }
}
