package dev.parley.engine.view;

import dev.parley.admin.DialogQuery;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.error.ArgumentChecks;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.Rank;
import dev.parley.engine.store.StoreViews;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.Set;

/** The subscriptions to JMS topics. Thread-safe. */
public record Subscriptions(Views views) {

    private static final int PAGE = 500;

    /**
     * One subscription.
     *
     * @param name as a failed message's service gives it
     * @param nodes how many nodes have a consumer of it
     */
    public record Subscription(
            String topic, String name, boolean durable, boolean shared, Optional<String> selector, int nodes) {}

    /** What waits in a subscription. It is incomplete if more messages wait than were counted. */
    public record Backlog(long depth, boolean isComplete, Optional<Duration> oldestAge) {}

    /** By topic, and then by name. */
    public List<Subscription> all() {
        List<Subscription> all = new ArrayList<>();
        for (Mailbox mailbox : views.catalogNow().mailboxes().all()) {
            if (mailbox.purpose() instanceof Mailbox.Subscription terms) {
                all.add(new Subscription(
                        terms.topic(),
                        mailbox.name(),
                        mailbox.durable(),
                        terms.shared(),
                        Optional.of(terms.selector()).filter(text -> !text.isEmpty()),
                        mailbox.holders().size()));
            }
        }
        all.sort(Comparator.comparing(Subscription::topic).thenComparing(Subscription::name));
        return all;
    }

    /** Counts at most {@code limit} messages. The stores keep one tally for all subscriptions, so each message is read. */
    public Backlog backlogOf(Subscription subscription, int limit) {
        Set<Integer> id = idOf(subscription.name()).map(Set::of).orElse(Set.of());
        LongSummaryStatistics enqueued = new LongSummaryStatistics();
        Rank after = Rank.FIRST;
        boolean more = !id.isEmpty();
        while (more && enqueued.getCount() <= limit) {
            Rank from = after;
            int wanted = (int) Math.min(PAGE, limit + 1L - enqueued.getCount());
            List<StoreViews.Placed> page = views.reads().read(store -> store.waiting(id, from, wanted));
            for (StoreViews.Placed placed : page) {
                enqueued.accept(placed.message().enqueuedAt());
                after = placed.rank();
            }
            more = !page.isEmpty();
        }
        return new Backlog(
                Math.min(limit, enqueued.getCount()),
                enqueued.getCount() <= limit,
                enqueued.getCount() == 0
                        ? Optional.empty()
                        : Optional.of(
                                Duration.ofMillis(Math.max(0, views.clock().millis() - enqueued.getMin()))));
    }

    /**
     * The messages that wait in a subscription.
     *
     * @throws dev.parley.BrokerException if there is no such subscription
     */
    public DialogQuery<MessageInfo> messagesOf(String name) {
        int id = idOf(name)
                .orElseThrow(() -> ArgumentChecks.invalid(
                        "There is no subscription '" + name + "'. It may have been closed or unsubscribed."));
        return new DialogRows<>(views, new DialogPages(views.reads(), views.catalogs(), views.clock())::queued)
                .within(Set.of(id));
    }

    private Optional<Integer> idOf(String name) {
        return views.catalogNow().mailboxes().find(name).map(Mailbox::id);
    }
}
