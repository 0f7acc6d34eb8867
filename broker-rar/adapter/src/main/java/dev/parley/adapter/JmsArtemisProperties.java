package dev.parley.adapter;

import dev.parley.engine.security.Credentials;
import dev.parley.jms.destination.ArtemisNames;
import dev.parley.runtime.config.NamedValues;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Artemis's activation properties that can change what a bean receives. Each is honoured or refused. */
public abstract class JmsArtemisProperties extends JmsTuningProperties {

    /** A property that Parley can take only with a value that matches {@code harmless}. */
    private record Limit(String property, String harmless, String problem) {}

    private static final String NO_VALUE = "";
    private static final String ELSEWHERE =
            "points at another broker, and Parley's runs in this server. Remove it, or give the bean the resource adapter of that broker";
    private static final String OTHER_PREFIX =
            "is not WildFly's own prefix. Remove it, and give the whole name as the destination";

    private static final List<Limit> LIMITS = List.of(
            new Limit("connectorClassName", "[\\w.]*\\.InVMConnectorFactory", ELSEWHERE),
            new Limit("connectionParameters", "(?i)server-?id=\\d+", ELSEWHERE),
            new Limit("discoveryAddress", NO_VALUE, ELSEWHERE),
            new Limit("discoveryPort", NO_VALUE, ELSEWHERE),
            new Limit("jgroupsFile", NO_VALUE, ELSEWHERE),
            new Limit("jgroupsChannelName", NO_VALUE, ELSEWHERE),
            new Limit("jndiParams", NO_VALUE, ELSEWHERE),
            new Limit(
                    "preAcknowledge",
                    "(?i)false",
                    "is on, and Parley acknowledges a message only after its delivery. Remove it, and catch the failures that need no redelivery"),
            new Limit(
                    "consumerMaxRate",
                    "-1|0",
                    "limits the rate of deliveries, which Parley cannot do. Remove it, and limit the load with maxSession"),
            new Limit(
                    "deserializationDenyList",
                    NO_VALUE,
                    "lists classes to refuse, and Parley lists those to allow. Give deserializationAllowList instead"),
            new Limit("queuePrefix", Pattern.quote(ArtemisNames.QUEUE_PREFIX), OTHER_PREFIX),
            new Limit("topicPrefix", Pattern.quote(ArtemisNames.TOPIC_PREFIX), OTHER_PREFIX));

    /** Kept apart from the other properties, which are logged, since these can hold passwords. */
    private final Map<String, String> given = new HashMap<>();

    JmsArtemisProperties() {}

    public void setUseJNDI(@Nullable String value) {
        keep("useJNDI", value);
    }

    public void setUseLocalTx(@Nullable String value) {
        keep("useLocalTx", value);
    }

    public void setUser(@Nullable String value) {
        keep("user", value);
    }

    public void setPassword(@Nullable String value) {
        keep("password", value);
    }

    public void setDeserializationAllowList(@Nullable String value) {
        keep("deserializationAllowList", value);
    }

    public void setDeserializationDenyList(@Nullable String value) {
        keep("deserializationDenyList", value);
    }

    public void setConnectorClassName(@Nullable String value) {
        keep("connectorClassName", value);
    }

    public void setConnectionParameters(@Nullable String value) {
        keep("connectionParameters", value);
    }

    public void setDiscoveryAddress(@Nullable String value) {
        keep("discoveryAddress", value);
    }

    public void setDiscoveryPort(@Nullable String value) {
        keep("discoveryPort", value);
    }

    public void setJgroupsFile(@Nullable String value) {
        keep("jgroupsFile", value);
    }

    public void setJgroupsChannelName(@Nullable String value) {
        keep("jgroupsChannelName", value);
    }

    public void setJndiParams(@Nullable String value) {
        keep("jndiParams", value);
    }

    public void setPreAcknowledge(@Nullable String value) {
        keep("preAcknowledge", value);
    }

    public void setConsumerMaxRate(@Nullable String value) {
        keep("consumerMaxRate", value);
    }

    public void setQueuePrefix(@Nullable String value) {
        keep("queuePrefix", value);
    }

    public void setTopicPrefix(@Nullable String value) {
        keep("topicPrefix", value);
    }

    public void setUserName(@Nullable String value) {
        keep("user", value);
    }

    public void setDeserializationWhiteList(@Nullable String value) {
        keep("deserializationAllowList", value);
    }

    public void setDeserializationBlackList(@Nullable String value) {
        keep("deserializationDenyList", value);
    }

    final void refuseUnsupported() {
        NamedValues values = artemisValues();
        for (Limit limit : LIMITS) {
            if (values.text(limit.property())
                    .filter(value -> !value.strip().matches(limit.harmless()))
                    .isPresent()) {
                throw values.wrong(limit.property(), limit.problem());
            }
        }
    }

    final boolean usesJndi() {
        return artemisValues().flag("useJNDI", true);
    }

    final boolean asksForLocalTransaction() {
        return artemisValues().flag("useLocalTx", false);
    }

    final Optional<Credentials> login() {
        return artemisValues().text("user").map(user -> new Credentials(user, given.getOrDefault("password", "")));
    }

    final Optional<String> allowedClasses() {
        return artemisValues().text("deserializationAllowList");
    }

    private NamedValues artemisValues() {
        return new NamedValues("activation property", given.keySet(), given);
    }

    private void keep(String name, @Nullable String value) {
        given.compute(name, (unused, old) -> value);
    }
}
