package dev.parley.it.benchmark.growth.job;

import static dev.parley.it.benchmark.growth.job.Backlogs.TO;

import dev.parley.it.benchmark.growth.Job;
import dev.parley.it.benchmark.growth.Trial;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** JMS consumers with selectors, on a queue that holds messages for others. */
final class SelectorJobs {
    static final List<Job> ALL = List.of(
            new Job("reply-by-id", 2000, SelectorJobs::replyById),
            new Job("selector-drain", 400, SelectorJobs::drain),
            new Job("selector-wait", 2000, SelectorJobs::waiting));

    private static final List<Map.Entry<String, String>> FORMS = List.of(
            Map.entry("=", "%1$s = '%2$s'"),
            Map.entry("IN", "%1$s IN ('ID:none', '%2$s')"),
            Map.entry("OR", "%1$s = 'ID:none' OR %1$s = '%2$s'"),
            Map.entry("AND", "region = 1 AND %1$s = '%2$s'"));

    private SelectorJobs() {}

    private static void replyById(Trial trial) throws Exception {
        Backlogs.plain(trial, TO, trial.size(), (producer, number) -> producer.setProperty("region", 1));
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        Queue queue = context.createQueue(TO);
        for (String field : List.of("JMSCorrelationID", "JMSMessageID")) {
            for (Map.Entry<String, String> form : FORMS) {
                trial.flatSteps(
                        "A reply by `" + field + "` with " + form.getKey() + ", behind other messages", number -> {
                            String text = UUID.randomUUID().toString();
                            Message reply = context.createTextMessage(text);
                            context.createProducer()
                                    .setJMSCorrelationID(text)
                                    .setProperty("region", 1)
                                    .send(queue, reply);
                            String id = field.equals("JMSMessageID") ? reply.getJMSMessageID() : text;
                            try (JMSConsumer consumer = context.createConsumer(
                                    queue, form.getValue().formatted(field, id))) {
                                Checks.nextText(consumer, text);
                            }
                        });
            }
        }
        Backlogs.checkDepth(trial, TO, trial.size());
    }

    private static void drain(Trial trial) throws Exception {
        Backlogs.plain(trial, TO, trial.size(), (producer, number) -> producer.setProperty("region", number % 2));
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        trial.linear("Taking every other message by a property", () -> {
            JMSConsumer consumer = context.createConsumer(context.createQueue(TO), "region = 1");
            for (int number = 1; number < trial.size(); number += 2) {
                Checks.nextText(consumer, "m" + number);
            }
        });
    }

    private static void waiting(Trial trial) throws Exception {
        Backlogs.plain(trial, TO, trial.size());
        JMSContext context = trial.jms(JMSContext.AUTO_ACKNOWLEDGE);
        Queue queue = context.createQueue(TO);
        BlockingQueue<Message> arrived = new LinkedBlockingQueue<>();
        List<String> selectors = List.of("region = 1", "JMSCorrelationID = 'mine'");
        for (String selector : selectors) {
            trial.jms(JMSContext.AUTO_ACKNOWLEDGE)
                    .createConsumer(queue, selector)
                    .setMessageListener(arrived::add);
        }
        List<JMSProducer> producers = List.of(
                context.createProducer().setProperty("region", 1),
                context.createProducer().setJMSCorrelationID("mine"));
        Trial.Step arrival = number -> {
            producers.get(number % 2).send(queue, "new" + number);
            Message message = arrived.poll(Checks.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            Checks.same("The selected message", "new" + number, message == null ? null : message.getBody(String.class));
        };
        trial.flatSteps("New arrivals for two selectors, behind other messages", arrival);
        trial.flat("Those two consumers waiting for two seconds", () -> Thread.sleep(2000));
        arrival.run(0);
        arrival.run(1);
    }
}
