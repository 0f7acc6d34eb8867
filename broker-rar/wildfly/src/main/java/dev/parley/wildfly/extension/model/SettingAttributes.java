package dev.parley.wildfly.extension.model;

import static org.jboss.as.controller.access.management.SensitiveTargetAccessConstraintDefinition.CREDENTIAL;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.ObjectTypeAttributeDefinition;
import org.jboss.as.controller.security.CredentialReference;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The subsystem's attributes. Those for settings have no default, which would hide system properties and environment variables. */
public final class SettingAttributes {
    /** Whether Parley takes the beans and definitions that name no adapter, or Artemis's. */
    public static final AttributeDefinition DEFAULT_PROVIDER = Subsystem.attribute(
                    "default-provider", ModelType.BOOLEAN)
            .setDefaultValue(ModelNode.FALSE)
            .build();

    /** Where Artemis kept its messages. The subsystem does not start while some may wait there with nothing to move them. */
    public static final AttributeDefinition ARTEMIS_JOURNAL =
            Subsystem.attribute("artemis-journal", ModelType.STRING).build();

    /** By the name of the broker's setting or the JMS option. */
    public static final Map<String, AttributeDefinition> PLAIN = plain();

    /** As {@link #PLAIN}, for those that are credential references. */
    public static final Map<String, ObjectTypeAttributeDefinition> SECRET = secret();

    private SettingAttributes() {}

    /** All but the secrets. */
    public static List<AttributeDefinition> simple() {
        return Stream.concat(Stream.of(DEFAULT_PROVIDER, ARTEMIS_JOURNAL), PLAIN.values().stream())
                .toList();
    }

    private static Map<String, AttributeDefinition> plain() {
        Map<String, AttributeDefinition> all = new LinkedHashMap<>();
        // A URL can hold a password.
        for (String setting : List.of("store", "user", "outbox", "outboxUser", "jmsUser")) {
            all.put(
                    setting,
                    Subsystem.attribute(hyphenated(setting), ModelType.STRING)
                            .addAccessConstraint(CREDENTIAL)
                            .build());
        }
        add(
                all,
                ModelType.STRING,
                "datasource",
                "schema",
                "passwordFile",
                "keyFile",
                "scriptEncoding",
                "outboxTable",
                "outboxPasswordFile",
                "amqpAddress",
                "amqpKeyStore",
                "amqpKeyStorePasswordFile",
                "httpAddress",
                "httpKeyStore",
                "httpKeyStorePasswordFile",
                "httpAdminTokenFile",
                "httpReadTokenFile",
                "traceUrl",
                "allowedClasses");
        add(
                all,
                ModelType.INT,
                "maxConnections",
                "lockTimeout",
                "maxBodySize",
                "listenerPort",
                "retryDelay",
                "packetLifetime",
                "leaseTime",
                "amqpPort",
                "amqpIdleTimeout",
                "amqpMaxConnections",
                "httpPort");
        // The defaults of the queues that the configuration or an application defines.
        all.put("maxDeliveryAttempts", JmsAttributes.MAX_DELIVERY_ATTEMPTS);
        all.put("redeliveryDelay", JmsAttributes.REDELIVERY_DELAY);
        all.put("maxRedeliveryDelay", JmsAttributes.MAX_REDELIVERY_DELAY);
        add(all, ModelType.BOOLEAN, "requireUser", "tracing", "autoCreate", "lenient", "literalNames");
        return Collections.unmodifiableMap(all);
    }

    private static void add(Map<String, AttributeDefinition> all, ModelType type, String... settings) {
        for (String setting : settings) {
            all.put(setting, Subsystem.attribute(hyphenated(setting), type).build());
        }
    }

    private static Map<String, ObjectTypeAttributeDefinition> secret() {
        Map<String, ObjectTypeAttributeDefinition> all = new LinkedHashMap<>();
        all.put("password", credential("credential-reference"));
        all.put("outboxPassword", credential("outbox-credential-reference"));
        all.put("amqpKeyStorePassword", credential("amqp-key-store-credential-reference"));
        all.put("httpKeyStorePassword", credential("http-key-store-credential-reference"));
        all.put("httpAdminToken", credential("http-admin-token-credential-reference"));
        all.put("httpReadToken", credential("http-read-token-credential-reference"));
        all.put("jmsPassword", credential("jms-credential-reference"));
        return Collections.unmodifiableMap(all);
    }

    private static ObjectTypeAttributeDefinition credential(String name) {
        return CredentialReference.getAttributeBuilder(name, name, true, true)
                .addAccessConstraint(CREDENTIAL)
                .setRestartAllServices()
                .build();
    }

    private static String hyphenated(String setting) {
        return setting.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT);
    }
}
