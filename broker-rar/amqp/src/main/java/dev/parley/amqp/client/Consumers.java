package dev.parley.amqp.client;

import dev.parley.BrokerException;
import jakarta.jms.JMSException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A connection's receiving links. A failure of one closes that link alone. */
final class Consumers {
    private static final Logger LOG = LoggerFactory.getLogger(Consumers.class);

    private final ClientContext context;
    private final Set<Feed> feeds = new LinkedHashSet<>();

    /** Those that have been closed while in a transaction, which still holds their groups. */
    private final Set<ConsumerFeed> closing = new HashSet<>();

    Consumers(ClientContext context) {
        this.context = context;
    }

    void add(Feed feed) {
        feeds.add(feed);
    }

    boolean isOpen(Feed feed) {
        return feeds.contains(feed);
    }

    /** Returns the nanoseconds until more work is due. */
    long work() {
        closing.removeIf(consumer -> !consumer.isEnlisted());
        long delay = Feed.NEVER;
        for (Feed feed : List.copyOf(feeds)) {
            try {
                delay = Math.min(delay, feed.work());
                feed.report();
            } catch (JMSException | BrokerException e) {
                dismiss(feed, e);
            }
        }
        return delay;
    }

    /** So that what the client does next sees the effect of its outcomes. */
    void commitOutcomes() {
        consumers().forEach(consumer -> guard(consumer, consumer::commitOutcomes));
    }

    /**
     * Call before the worker blocks, so that accepted messages free their groups and new ones go to other connections.
     *
     * @param committing those whose outcomes are part of the commit that blocks
     */
    void stepAside(List<ConsumerFeed> committing) {
        for (ConsumerFeed consumer : consumers()) {
            if (!committing.contains(consumer)) {
                guard(consumer, consumer::commitOutcomes);
            }
            consumer.stepAside();
        }
    }

    /** Closes every link, which frees its messages unless it is in a transaction. */
    void dismissAll(BrokerException why) {
        all().forEach(feed -> dismiss(feed, why));
    }

    Optional<ConsumerFeed> holderOf(UUID dialog) {
        for (ConsumerFeed consumer : consumers()) {
            try {
                if (consumer.holdsGroupOf(dialog)) {
                    return Optional.of(consumer);
                }
            } catch (BrokerException e) {
                dismiss(consumer, e);
            }
        }
        return Optional.empty();
    }

    void guard(Feed feed, Runnable work) {
        try {
            work.run();
        } catch (BrokerException e) {
            dismiss(feed, e);
        }
    }

    void close(Feed feed, Departure how) {
        if (!feeds.remove(feed)) {
            return;
        }
        feed.hide();
        try {
            feed.close(how);
        } catch (BrokerException e) {
            LOG.info(
                    "The last outcomes of {} are not stored, so their messages are delivered again: {}",
                    context.names(),
                    e.getMessage());
        }
        if (feed instanceof ConsumerFeed consumer && consumer.isEnlisted()) {
            closing.add(consumer);
        }
    }

    List<Feed> enlisted() {
        return consumers().stream()
                .filter(ConsumerFeed::isEnlisted)
                .map(Feed.class::cast)
                .toList();
    }

    List<Feed> all() {
        return List.copyOf(feeds);
    }

    private List<ConsumerFeed> consumers() {
        return Stream.concat(feeds.stream(), closing.stream())
                .filter(ConsumerFeed.class::isInstance)
                .map(ConsumerFeed.class::cast)
                .toList();
    }

    private void dismiss(Feed feed, Exception why) {
        if (isOpen(feed)) {
            LOG.info("A consumer of {} is closed: {}", context.names(), why.getMessage());
            close(feed, Departure.DISMISSED);
            feed.outlet.close(Conditions.of(why));
        }
    }
}
