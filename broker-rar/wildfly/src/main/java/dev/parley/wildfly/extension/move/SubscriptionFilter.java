package dev.parley.wildfly.extension.move;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What an application asked for when Artemis made a subscription's filter. The selector must be the application's very text, since a
 * consumer with another one replaces the subscription.
 */
record SubscriptionFilter(String selector, boolean noLocal) {
    private static final Pattern NO_LOCAL = Pattern.compile("(^| AND )__AMQ_CID<>'.*'$");
    private static final Pattern LITERAL_OR_NAME = Pattern.compile("'[^']*'|[\\w$]+");
    private static final String DELIVERY_MODE = "AMQDurable";
    private static final Map<String, String> FIELDS = Map.of(
            DELIVERY_MODE,
            "JMSDeliveryMode",
            "AMQPriority",
            "JMSPriority",
            "AMQTimestamp",
            "JMSTimestamp",
            "AMQUserID",
            "JMSMessageID",
            "AMQExpiration",
            "JMSExpiration",
            "AMQGroupID",
            "JMSXGroupID");
    private static final Map<String, String> MODES =
            Map.of("'DURABLE'", "'PERSISTENT'", "'NON_DURABLE'", "'NON_PERSISTENT'");

    static SubscriptionFilter of(String filter) {
        Matcher noLocal = NO_LOCAL.matcher(filter);
        boolean excludes = noLocal.find();
        Map<String, String> modes = filter.contains(DELIVERY_MODE) ? MODES : Map.of();
        String selector = LITERAL_OR_NAME
                .matcher(excludes ? filter.substring(0, noLocal.start()) : filter)
                .replaceAll(token -> Matcher.quoteReplacement(
                        FIELDS.getOrDefault(token.group(), modes.getOrDefault(token.group(), token.group()))));
        return new SubscriptionFilter(selector, excludes);
    }
}
