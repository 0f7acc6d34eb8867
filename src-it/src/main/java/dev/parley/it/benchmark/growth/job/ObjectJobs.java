package dev.parley.it.benchmark.growth.job;

import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.StoreKind;
import dev.parley.it.benchmark.growth.Trial;
import dev.parley.it.benchmark.rounds.Figures;
import dev.parley.jms.ParleyJmsConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;

/** Temporary destinations, subscriptions and publishing. */
final class ObjectJobs {
    static final List<Job> ALL = List.of(
            new Job("beside-queues", 200, ObjectJobs::besideQueues),
            new Job("beside-subscriptions", 100, ObjectJobs::besideSubscriptions),
            new Job("publish", 20, ObjectJobs::publish),
            new Job("other-node", 50, ObjectJobs::otherNode).onlyOn(StoreKind.POSTGRES));

    private ObjectJobs() {}

    private static void besideQueues(Trial trial) throws Exception {
        trial.parley().execute(DefinitionJobs.services(trial.size()));
        measureBeside(trial, "queues");
    }

    private static void besideSubscriptions(Trial trial) throws Exception {
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        trial.linear("Making subscriptions and temporary queues", () -> {
            for (int number = 0; number < trial.size(); number++) {
                context.createConsumer(context.createTopic("topic" + number));
                context.createTemporaryQueue();
            }
        });
        measureBeside(trial, "subscriptions and temporary queues");
    }

    private static void measureBeside(Trial trial, String others) throws Exception {
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        Topic topic = context.createTopic("measured");
        trial.flatSteps("A temporary queue made, used and deleted, beside " + others, number -> {
            TemporaryQueue queue = context.createTemporaryQueue();
            try (JMSConsumer consumer = context.createConsumer(queue)) {
                pass(context, queue, consumer, number);
            }
            queue.delete();
        });
        trial.flatSteps("A subscription made, used and dropped, beside " + others, number -> {
            try (JMSConsumer consumer = context.createSharedDurableConsumer(topic, "measured" + number)) {
                pass(context, topic, consumer, number);
            }
            context.unsubscribe("measured" + number);
        });
        JMSConsumer consumer = context.createConsumer(topic);
        trial.flatSteps("Publishing beside " + others, number -> pass(context, topic, consumer, number));
    }

    private static void publish(Trial trial) throws Exception {
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        Topic topic = context.createTopic("news");
        List<JMSConsumer> consumers = Stream.generate(() -> context.createConsumer(topic))
                .limit(trial.size())
                .toList();
        trial.linear("Publishing to many subscriptions", () -> {
            for (int number = 0; number < 40; number++) {
                context.createProducer().send(topic, "m" + number);
            }
        });
        consumers.forEach(consumer -> Checks.nextText(consumer, "m0"));
    }

    /** What matters here is the wait, so the cost is the time that passes. */
    private static void otherNode(Trial trial) throws Exception {
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        for (int number = 0; number < trial.size(); number++) {
            context.createConsumer(context.createTopic("topic" + number));
        }
        Topic topic = context.createTopic("measured");
        BlockingQueue<Long> arrivals = new LinkedBlockingQueue<>();
        try (ParleyJmsConnectionFactory node = new ParleyJmsConnectionFactory(trial.settings());
                JMSContext far = node.createContext()) {
            far.createConsumer(topic).setMessageListener(message -> arrivals.add(System.nanoTime()));
            trial.flatAmount("A message to a subscriber on another node, beside subscriptions", "ms wait", () -> {
                List<Double> millis = new ArrayList<>();
                for (int number = 0; number < Trial.STEPS; number++) {
                    long sent = System.nanoTime();
                    context.createProducer().send(topic, "m");
                    millis.add((arrivals.take() - sent) / 1e6);
                }
                return Figures.median(millis);
            });
        }
    }

    private static void pass(JMSContext context, Destination destination, JMSConsumer consumer, int number) {
        context.createProducer().send(destination, "m" + number);
        Checks.nextText(consumer, "m" + number);
    }
}
