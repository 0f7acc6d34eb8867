package dev.parley.tsql.security;

import static dev.parley.tsql.security.OptionDefinition.merged;
import static dev.parley.tsql.security.OptionDefinition.optional;
import static dev.parley.tsql.security.OptionDefinition.required;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * CREATE or ALTER ENDPOINT.
 *
 * @param windows whether the statement asks for Windows authentication, which the options replace by a certificate
 */
record EndpointDefinition(ScriptPosition at, boolean creates, Name name, Map<String, String> options, boolean windows)
        implements OptionDefinition {

    static final String STATE = "STATE";
    static final String PORT = "LISTENER_PORT";
    static final String IP = "LISTENER_IP";
    static final String CERTIFICATE = "AUTHENTICATION";
    static final String ENCRYPTION = "ENCRYPTION";
    static final String FORWARDING = "MESSAGE_FORWARDING";
    static final String FORWARD_SIZE = "MESSAGE_FORWARD_SIZE";

    @Override
    public Subject subject() {
        return Subject.of(Kind.ENDPOINT, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.routing().endpoints().find(name).map(BrokerEndpoint::id);
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of(
                STATE,
                "STOPPED",
                IP,
                "",
                CERTIFICATE,
                "",
                ENCRYPTION,
                "REQUIRED",
                FORWARDING,
                "DISABLED",
                FORWARD_SIZE,
                String.valueOf(BrokerEndpoint.DEFAULT_FORWARD_MEGABYTES));
    }

    @Override
    public Map<String, String> actual(Draft draft) {
        BrokerEndpoint listener = draft.routing().endpoints().get(name);
        Integer certificate = listener.certificate();
        return Map.of(
                STATE,
                listener.state().name(),
                IP,
                Objects.toString(listener.ip(), ""),
                CERTIFICATE,
                certificate == null
                        ? ""
                        : draft.keys().certificates().byId(certificate).name().text(),
                ENCRYPTION,
                listener.encryption().name(),
                FORWARDING,
                listener.forwarding() ? "ENABLED" : "DISABLED",
                FORWARD_SIZE,
                String.valueOf(listener.forwardMegabytes()));
    }

    @Override
    public void create(Draft draft, DefinitionContext context, Map<String, String> values) {
        provideCertificate(draft, context);
        draft.routing().createEndpoint(listener(draft, 0, name, values));
    }

    @Override
    public void set(Draft draft, DefinitionContext context, Map<String, String> changes) {
        BrokerEndpoint before = draft.routing().endpoints().get(name);
        Map<String, String> values = merged(actual(draft), changes);
        provideCertificate(draft, context);
        if (disablesEncryption(values) && keepsAuthentication(before, values)) {
            values.put(ENCRYPTION, "REQUIRED");
        }
        values.putIfAbsent(PORT, String.valueOf(before.port()));
        draft.routing().alterEndpoint(listener(draft, before.id(), before.name(), values));
    }

    @Override
    public Optional<String> toPort() {
        if (!windows) {
            return creates || options.containsKey(CERTIFICATE) || !disablesEncryption(options)
                    ? Optional.empty()
                    : Optional.of(
                            "Endpoint " + name
                                    + " goes on encrypting if it does now, since clear text authenticates nobody. To let anyone in, give AUTHENTICATION = CERTIFICATE name in the same statement, or drop the endpoint and create it with ENCRYPTION = DISABLED.");
        }
        String start =
                "Endpoint " + name + " asks for Windows authentication, which Parley lacks. It always encrypts, and ";
        return Optional.of(
                usesKeyFile()
                        ? start + "presents certificate " + KeyFileCertificate.NAME
                                + ", which lets in, as dbo, only the brokers that have this broker's key file. A master key with no password is made for it if there is none. For any other broker, exchange certificates and give AUTHENTICATION = CERTIFICATE name (see \"Dialogs between brokers\", docs/guides/remote.md)."
                        : start
                                + "authenticates by its certificate alone. Load the certificate of each broker that connects.");
    }

    static boolean disablesEncryption(Map<String, String> values) {
        return "DISABLED".equals(values.get(ENCRYPTION));
    }

    /**
     * Clear text authenticates nobody, so a statement that says nothing of authentication cannot turn it on. That holds for
     * every certificate, as the catalog does not record which one stands for Windows.
     */
    private boolean keepsAuthentication(BrokerEndpoint before, Map<String, String> values) {
        return windows
                || (before.encryption() != BrokerEndpoint.Encryption.DISABLED
                        && !options.containsKey(CERTIFICATE)
                        && optional(values, CERTIFICATE) != null);
    }

    private boolean usesKeyFile() {
        return windows && KeyFileCertificate.NAME.text().equals(options.get(CERTIFICATE));
    }

    private void provideCertificate(Draft draft, DefinitionContext context) {
        if (usesKeyFile()) {
            KeyFileCertificate.createIfMissing(draft, context);
        }
    }

    private static BrokerEndpoint listener(Draft draft, int id, Name name, Map<String, String> values) {
        String certificate = optional(values, CERTIFICATE);
        return new BrokerEndpoint(
                id,
                name,
                BrokerEndpoint.State.valueOf(required(values, STATE)),
                Integer.parseInt(required(values, PORT)),
                optional(values, IP),
                certificate == null
                        ? null
                        : draft.keys().certificates().get(new Name(certificate)).id(),
                BrokerEndpoint.Encryption.valueOf(required(values, ENCRYPTION)),
                required(values, FORWARDING).equals("ENABLED"),
                Integer.parseInt(required(values, FORWARD_SIZE)));
    }
}
