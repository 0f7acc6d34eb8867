package dev.parley.wildfly.extension.move;

import java.util.Comparator;
import java.util.List;
import org.apache.activemq.artemis.api.core.ActiveMQException;
import org.apache.activemq.artemis.core.postoffice.QueueBinding;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.MessageReference;
import org.apache.activemq.artemis.core.server.Queue;
import org.apache.activemq.artemis.utils.collections.LinkedListIterator;

/** A queue in Artemis's journal. Whatever this changes in it is not stored. */
record ArtemisQueue(Queue queue) {
    static List<ArtemisQueue> allOf(ActiveMQServer server) {
        return server.getPostOffice()
                .getAllBindings()
                .filter(QueueBinding.class::isInstance)
                .map(binding -> ((QueueBinding) binding).getQueue())
                .filter(Queue::isDurable)
                .map(ArtemisQueue::new)
                .sorted(Comparator.comparing(ArtemisQueue::name))
                .toList();
    }

    String name() {
        return queue.getName().toString();
    }

    /** After a kill, Artemis's count of paged messages is too low until it has been rebuilt. So a zero is checked. */
    long waiting() {
        long counted = queue.getMessageCount();
        if (counted > 0) {
            return counted;
        }
        try (LinkedListIterator<MessageReference> messages = queue.browserIterator()) {
            return (messages.hasNext() ? 1L : 0L) + queue.getScheduledCount() + queue.getDeliveringCount();
        }
    }

    /** Turns off what would keep messages from one consumer, keep them after it, or delete them when it closes. */
    void allowDraining() {
        queue.setPurgeOnNoConsumers(false);
        queue.setNonDestructive(false);
        queue.setConsumersBeforeDispatch(0);
        queue.setMaxConsumer(Queue.MAX_CONSUMERS_UNLIMITED);
        if (queue.isPaused()) {
            queue.resume();
        }
    }

    /** Has Artemis deliver the scheduled messages now, each with its time. False if there are none. */
    boolean releaseScheduled() throws ActiveMQException {
        List<MessageReference> scheduled = queue.getScheduledMessages();
        if (scheduled.isEmpty()) {
            return false;
        }
        queue.pause();
        try {
            // Each goes to the head of the queue, so releasing all at once would reverse those that are due together.
            for (int i = scheduled.size() - 1; i >= 0; i--) {
                queue.deliverScheduledMessage(scheduled.get(i).getMessageID());
            }
        } finally {
            queue.resume();
        }
        return true;
    }
}
