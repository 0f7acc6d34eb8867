package dev.parley.wildfly.extension.definitions;

import java.util.List;
import java.util.Set;

/**
 * Artemis's properties of one kind of definition.
 *
 * @param limits those that can ask for what Parley lacks
 * @param tuning those that change no result
 */
record ArtemisProperties(List<Limit> limits, Set<String> tuning) {

    /** A property that Parley takes only with a value that is empty or matches {@code harmless}. */
    record Limit(String property, String harmless, String problem) {
        void check(String value) {
            if (!value.isBlank() && !value.strip().matches(harmless)) {
                throw new IllegalArgumentException("Its '%s' %s.".formatted(property, problem));
            }
        }
    }

    private static final String NO_VALUE = "";
    private static final String OFF = "(?i)false";
    private static final String NO_RATE = "-1|0";

    /** The connectors of the stock configurations, all of which lead to the same server. */
    private static final String OWN_CONNECTORS = "((in-vm|http-connector|http-connector-throughput)[,\\s]*)+";

    private static final String ELSEWHERE =
            "may point at another broker, and Parley's runs in this server. Remove it, or give that broker's resourceAdapter";
    private static final String LAST_VALUE =
            "asks for a last-value queue, which Parley does not have. Remove it, and have the consumer skip old values";
    private static final String RATE = "limits the rate of messages, which Parley cannot do. Remove it";
    private static final String GROUP =
            "puts messages in a group, which Parley's factories cannot do. Set JMSXGroupID on each message";
    private static final String DENIED =
            "lists classes to refuse, and Parley lists those to allow. Give deserialization-allow-list instead";

    static final Limit SELECTOR = new Limit(
            "selector",
            NO_VALUE,
            "filters the queue, and a queue of Parley's has no selector. Give it to the consumers");

    static final ArtemisProperties DESTINATION = new ArtemisProperties(
            List.of(
                    SELECTOR,
                    new Limit("last-value", OFF, LAST_VALUE),
                    new Limit("last-value-queue", OFF, LAST_VALUE),
                    new Limit("last-value-key", NO_VALUE, LAST_VALUE)),
            words("durable server enable-amq1-prefix management-address management-user management-password"));

    static final ArtemisProperties FACTORY = new ArtemisProperties(
            List.of(
                    new Limit("connector", OWN_CONNECTORS, ELSEWHERE),
                    new Limit("connectors", OWN_CONNECTORS, ELSEWHERE),
                    new Limit("discovery-group", NO_VALUE, ELSEWHERE),
                    new Limit("jgroups-cluster", NO_VALUE, ELSEWHERE),
                    new Limit("jndi-params", NO_VALUE, ELSEWHERE),
                    new Limit(
                            "pre-acknowledge",
                            OFF,
                            "is on, and Parley acknowledges a message only after its delivery. Remove it"),
                    new Limit("consumer-max-rate", NO_RATE, RATE),
                    new Limit("producer-max-rate", NO_RATE, RATE),
                    new Limit("auto-group", OFF, GROUP),
                    new Limit("group-id", NO_VALUE, GROUP),
                    new Limit("deserialization-block-list", NO_VALUE, DENIED),
                    new Limit("deserialization-black-list", NO_VALUE, DENIED)),
            words("""
                    allow-local-transactions block-on-acknowledge block-on-durable-send block-on-non-durable-send
                    cache-large-message-client call-failover-timeout call-timeout client-failure-check-period
                    compress-large-messages confirmation-window-size connection-load-balancing-policy-class-name
                    connection-ttl consumer-window-size dups-ok-batch-size enable-amq1-prefix enlistment-trace entries
                    failover-on-initial-connection ha initial-connect-attempts initial-message-packet-size
                    managed-connection-pool max-pool-size max-retry-interval min-large-message-size min-pool-size
                    producer-window-size protocol-manager-factory rebalance-connections reconnect-attempts retry-interval
                    retry-interval-multiplier scheduled-thread-pool-max-size server setup-attempts setup-interval
                    statistics-enabled thread-pool-max-size transaction transaction-batch-size use-auto-recovery
                    use-global-pools use-jndi use-local-tx use-topology-for-load-balancing
                    """));

    private static Set<String> words(String text) {
        return Set.of(text.strip().split("\\s+", -1));
    }
}
