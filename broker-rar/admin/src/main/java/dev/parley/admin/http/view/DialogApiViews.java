package dev.parley.admin.http.view;

import dev.parley.DialogState;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.EndpointInfo;
import dev.parley.admin.MessageContent;
import dev.parley.admin.MessageInfo;
import dev.parley.admin.ParkedGroup;
import dev.parley.admin.Query;
import dev.parley.admin.SkippedMessage;
import dev.parley.admin.http.exchange.HttpStatusException;
import dev.parley.admin.http.exchange.RequestArguments;
import dev.parley.admin.http.exchange.Role;
import dev.parley.engine.view.Subscriptions;
import dev.parley.engine.view.Views;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The views of dialogs and their messages, which are read a page at a time. */
final class DialogApiViews {

    private static final Set<String> FILTERS = Set.of("handle", "group", "conversation", "service");

    static final ApiTable<EndpointInfo> ENDPOINTS = ApiTable.of("handle", EndpointInfo::handle)
            .and("conversation", EndpointInfo::conversationId)
            .and("group", EndpointInfo::groupId)
            .and("initiator", EndpointInfo::isInitiator)
            .and("service", EndpointInfo::service)
            .and("farService", EndpointInfo::farService)
            .and("farBrokerInstance", EndpointInfo::farBrokerInstance)
            .and("contract", EndpointInfo::contract)
            .and("state", EndpointInfo::state)
            .and("priority", EndpointInfo::priority)
            .and("expiresAt", EndpointInfo::expiresAt)
            .and("timerAt", EndpointInfo::timerAt)
            .and("sendSequence", EndpointInfo::sendSequence)
            .and("receiveSequence", EndpointInfo::receiveSequence);

    static final ApiTable<MessageInfo> MESSAGES = withContent(ApiTable.<MessageInfo>of(
                            "handle", message -> message.endpoint().handle())
                    .and("conversation", message -> message.endpoint().conversationId())
                    .and("group", message -> message.endpoint().groupId())
                    .and("service", message -> message.endpoint().service())
                    .and("farService", message -> message.endpoint().farService())
                    .and("status", MessageInfo::status)
                    .and("transmissionStatus", MessageInfo::transmissionStatus)
                    .and("size", MessageInfo::size))
            .and("queuingOrder", MessageInfo::queuingOrder)
            .confidential("traceId", TraceIds::of);

    private static final ApiTable<SkippedMessage> SKIPPED = withContent(ApiTable.of("id", SkippedMessage::id)
            .and("handle", SkippedMessage::dialog)
            .and("conversation", SkippedMessage::conversationId)
            .and("service", SkippedMessage::service)
            .and("farService", SkippedMessage::farService)
            .and("skippedAt", SkippedMessage::skippedAt)
            .and("reason", SkippedMessage::reason)
            .confidential("rootCause", SkippedMessage::rootCause));

    private static final ApiTable<ParkedGroup> PARKED = ApiTable.<ParkedGroup>of("group", ParkedGroup::id)
            .and("message", ParkedGroup::messageId)
            .and("service", ParkedGroup::service)
            .and("handle", ParkedGroup::dialog)
            .and("sequence", ParkedGroup::sequenceNumber)
            .and("type", ParkedGroup::type)
            .and("parkedAt", ParkedGroup::parkedAt)
            .confidential("lastFailure", ParkedGroup::cause);

    private DialogApiViews() {}

    static Map<String, ApiView<?>> of(Views views) {
        return Map.of(
                "endpoints",
                        ApiView.paged(
                                ENDPOINTS,
                                ApiView.plus(FILTERS, "state", "farService"),
                                (given, role) -> endpoints(views, given)),
                "messages", messages(ApiView.plus(FILTERS, "queue", "subscription"), given -> queued(views, given)),
                "transmission", messages(FILTERS, given -> views.transmissionQueue()),
                "parked-groups", ApiView.paged(PARKED, Set.of(), (given, role) -> views.parkedGroups()),
                "skipped-messages",
                        ApiView.paged(
                                SKIPPED.and(
                                                "size",
                                                skipped -> views.bodyOf(skipped).size())
                                        .confidential("traceId", TraceIds::of),
                                Set.of("bodies"),
                                (given, role) -> views.skippedMessages(
                                        given.values().flag("bodies", true) && role == Role.ADMIN),
                                (given, role) -> views.skippedMessages(false)));
    }

    private static Query<EndpointInfo> endpoints(Views views, RequestArguments given) {
        Query<EndpointInfo> all = narrowed(views.endpoints(), given);
        Optional<DialogState> state = given.optionalChoice("state", DialogState.class);
        Optional<String> farService = given.text("farService");
        return state.isEmpty() && farService.isEmpty()
                ? all
                : new FilteredQuery<>(
                        all,
                        side -> state.orElse(side.state()) == side.state()
                                && farService.orElse(side.farService()).equals(side.farService()));
    }

    private static DialogQuery<MessageInfo> queued(Views views, RequestArguments given) {
        Optional<String> subscription = given.text("subscription");
        if (subscription.isPresent() && given.text("queue").isPresent()) {
            throw HttpStatusException.badRequest("Both 'queue' and 'subscription' are given. Leave one out.");
        }
        return subscription
                .map(new Subscriptions(views)::messagesOf)
                .orElseGet(() -> views.queue(given.required("queue")));
    }

    private static ApiView<MessageInfo> messages(
            Set<String> filters, Function<RequestArguments, DialogQuery<MessageInfo>> source) {
        return ApiView.paged(
                MESSAGES,
                ApiView.plus(filters, "bodies"),
                (given, role) -> {
                    DialogQuery<MessageInfo> query = narrowed(source.apply(given), given);
                    return given.values().flag("bodies", false) && role == Role.ADMIN ? query : query.withoutBodies();
                },
                (given, role) -> narrowed(source.apply(given), given).withoutBodies());
    }

    private static <T> DialogQuery<T> narrowed(DialogQuery<T> all, RequestArguments given) {
        DialogQuery<T> query = given.id("handle").map(all::onDialog).orElse(all);
        query = given.id("group").map(query::inGroup).orElse(query);
        query = given.id("conversation").map(query::ofConversation).orElse(query);
        return given.text("service").map(query::ofService).orElse(query);
    }

    static <T extends MessageContent> ApiTable<T> withContent(ApiTable<T> place) {
        return place.and("sequence", MessageContent::sequenceNumber)
                .and("kind", MessageContent::kind)
                .and("type", MessageContent::type)
                .and("enqueuedAt", MessageContent::enqueuedAt)
                .and("failures", MessageContent::failures)
                .confidential("lastFailure", MessageContent::lastFailure)
                .confidential("headers", MessageContent::headers)
                .confidential("body", BodyExcerpt::of);
    }
}
