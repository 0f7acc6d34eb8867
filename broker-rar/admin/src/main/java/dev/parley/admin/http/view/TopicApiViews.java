package dev.parley.admin.http.view;

import dev.parley.admin.Query;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.engine.view.Subscriptions;
import dev.parley.engine.view.Subscriptions.Backlog;
import dev.parley.engine.view.Subscriptions.Subscription;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The views of JMS topics. A topic is listed for as long as it has a subscription. */
final class TopicApiViews {

    private static final int USUAL_COUNT = 1_000;
    private static final int LARGEST_COUNT = 1_000_000;

    private record Topic(String name, List<Subscription> subscriptions) {}

    private record Counted(Subscription subscription, Backlog backlog) {}

    private static final ApiTable<Topic> TOPICS = ApiTable.of("topic", Topic::name)
            .and("subscriptions", topic -> topic.subscriptions().size())
            .and(
                    "durable",
                    topic -> topic.subscriptions().stream()
                            .filter(Subscription::durable)
                            .count());

    private static final ApiTable<Counted> SUBSCRIPTIONS = ApiTable.<Counted>of(
                    "topic", row -> row.subscription().topic())
            .and("subscription", row -> row.subscription().name())
            .and("durable", row -> row.subscription().durable())
            .and("shared", row -> row.subscription().shared())
            .and("nodes", row -> row.subscription().nodes())
            .and("depth", row -> row.backlog().depth())
            .and("complete", row -> row.backlog().isComplete())
            .and("oldestAgeMillis", row -> row.backlog().oldestAge())
            .confidential("selector", row -> row.subscription().selector());

    private TopicApiViews() {}

    static Map<String, ApiView<?>> of(Subscriptions subscriptions) {
        ApiView<Subscription> listed = ApiView.paged(
                ApiTable.of("subscription", Subscription::name),
                Set.of("topic", "subscription", "countUpTo"),
                (given, role) -> chosen(subscriptions, given));
        return Map.of(
                "topics",
                ApiView.paged(TOPICS, Set.of(), (given, role) -> new CountedQuery<>(() -> topics(subscriptions))),
                "subscriptions",
                new ApiView<>(
                        SUBSCRIPTIONS,
                        listed.arguments(),
                        (given, role) -> counted(subscriptions, listed.source().apply(given, role), given)));
    }

    private static Stream<Topic> topics(Subscriptions subscriptions) {
        return subscriptions.all().stream()
                .collect(Collectors.groupingBy(Subscription::topic, TreeMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(topic -> new Topic(topic.getKey(), topic.getValue()));
    }

    private static Query<Subscription> chosen(Subscriptions subscriptions, RequestArguments given) {
        return new CountedQuery<>(() -> subscriptions.all().stream()
                .filter(one -> given.text("topic").map(one.topic()::equals).orElse(true))
                .filter(one ->
                        given.text("subscription").map(one.name()::equals).orElse(true)));
    }

    /** Counting is what costs, so it is done only for the page that is given. */
    private static Rows<Counted> counted(
            Subscriptions subscriptions, Query.Page<Subscription> page, RequestArguments given) {
        int limit = given.values().number("countUpTo", USUAL_COUNT, 1, LARGEST_COUNT);
        return new Rows<>(
                page.rows().stream()
                        .map(one -> new Counted(one, subscriptions.backlogOf(one, limit)))
                        .toList(),
                page.next());
    }
}
