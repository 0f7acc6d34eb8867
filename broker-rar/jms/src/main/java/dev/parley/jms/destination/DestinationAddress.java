package dev.parley.jms.destination;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.object.Contract;
import dev.parley.engine.request.NewDialog;
import dev.parley.jms.support.JmsErrors;
import dev.parley.runtime.config.NamedValues;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parsed name of a destination.
 *
 * @param name without its prefix and options
 * @param opening how each send opens a dialog; null unless the kind is NEW_DIALOG
 * @param systemMessages whether a consumer is given EndDialog, Error and Timer messages
 */
public record DestinationAddress(
        Kind kind, String name, @Nullable NewDialog opening, boolean systemMessages) {
    public static final String DIALOG_PREFIX = "dialog:";
    private static final String QUEUE_PREFIX = "broker-queue:";
    static final Set<String> OPTIONS = Set.of("from", "contract", "lifetime", "encryption", "systemMessages");
    /** A service's name is often a URL with a '?' of its own, so the options start only at a known option's name. */
    private static final Pattern FIRST_OPTION = Pattern.compile("\\?(?=(" + String.join("|", OPTIONS) + ")=)");
    /** A dialog stays until one side ends it, and an ordinary JMS client never does. So these dialogs expire. */
    private static final int DEFAULT_LIFETIME_SECONDS = 24 * 60 * 60;

    /** The kinds of destination. */
    public enum Kind {
        SERVICE,
        BROKER_QUEUE,
        TEMPORARY_QUEUE,
        TOPIC,
        TEMPORARY_TOPIC,
        NEW_DIALOG,
        DIALOG
    }

    public static DestinationAddress of(@Nullable Destination destination) throws JMSException {
        String name = Destinations.nameOf(destination);
        return destination instanceof Queue ? ofQueue(name) : ofTopic(name);
    }

    public static DestinationAddress ofTopic(String name) {
        return new DestinationAddress(
                Temporary.namesTopic(name) ? Kind.TEMPORARY_TOPIC : Kind.TOPIC, name, null, false);
    }

    public static DestinationAddress ofQueue(String name) throws InvalidDestinationException {
        try {
            Matcher options = FIRST_OPTION.matcher(name);
            return options.find()
                    ? ofQueue(name.substring(0, options.start()), options(name.substring(options.end())))
                    : ofQueue(name, Map.of());
        } catch (BrokerException e) {
            throw JmsErrors.causedBy(
                    e, new InvalidDestinationException("'" + name + "' is no destination. " + e.getMessage()));
        }
    }

    public boolean isTopic() {
        return kind == Kind.TOPIC || kind == Kind.TEMPORARY_TOPIC;
    }

    /** Whether it is a service or a topic that is given by its name alone. */
    public boolean isPlain() {
        return kind == Kind.SERVICE || kind == Kind.TOPIC;
    }

    public boolean isTemporary() {
        return kind == Kind.TEMPORARY_QUEUE || kind == Kind.TEMPORARY_TOPIC;
    }

    /** The dialog's handle, if the kind is DIALOG. */
    public UUID handle() {
        return UUID.fromString(name);
    }

    /** Whether a name starts with one of the reserved prefixes, in upper or lower case. */
    static boolean hasPrefix(String name) {
        String lower = name.toLowerCase(Locale.ROOT);
        return lower.startsWith(DIALOG_PREFIX)
                || lower.startsWith(QUEUE_PREFIX)
                || Temporary.namesQueue(lower)
                || Temporary.namesTopic(lower);
    }

    private static DestinationAddress ofQueue(String name, Map<String, String> given)
            throws InvalidDestinationException {
        NamedValues options = new NamedValues("option", OPTIONS, given);
        boolean system = options.flag("systemMessages", false);
        if (given.keySet().stream().anyMatch(option -> !option.equals("systemMessages"))) {
            if (hasPrefix(name)) {
                throw new InvalidDestinationException(
                        "'" + name + "' is no service, so no dialog can be opened to it. Leave the options out.");
            }
            return new DestinationAddress(Kind.NEW_DIALOG, name, opening(name, options), system);
        }
        if (name.startsWith(DIALOG_PREFIX)) {
            String handle = name.substring(DIALOG_PREFIX.length());
            if (!handle.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
                throw new InvalidDestinationException(
                        "'" + name + "' names no dialog. Give its handle, which is a UUID.");
            }
            return new DestinationAddress(Kind.DIALOG, handle, null, system);
        }
        return name.startsWith(QUEUE_PREFIX)
                ? new DestinationAddress(Kind.BROKER_QUEUE, name.substring(QUEUE_PREFIX.length()), null, system)
                : new DestinationAddress(
                        Temporary.namesQueue(name) ? Kind.TEMPORARY_QUEUE : Kind.SERVICE, name, null, system);
    }

    private static NewDialog opening(String service, NamedValues options) {
        return new NewDialog(
                options.text("from")
                        .orElseThrow(
                                () -> options.wrong("from", "is missing. Give the service that the replies go to")),
                service,
                null,
                options.text("contract").orElse(Contract.DEFAULT_NAME),
                null,
                null,
                Duration.ofSeconds(options.number("lifetime", DEFAULT_LIFETIME_SECONDS, 1, Integer.MAX_VALUE)),
                options.flag("encryption", true));
    }

    private static Map<String, String> options(String query) throws InvalidDestinationException {
        Map<String, String> options = new HashMap<>();
        for (String option : query.split("&", -1)) {
            String[] parts = option.split("=", 2);
            if (parts.length < 2 || parts[1].isBlank() || options.put(parts[0], parts[1]) != null) {
                throw new InvalidDestinationException(
                        "In '?%s', the option '%s' has no value or is repeated. Give it once, as name=value."
                                .formatted(query, parts[0]));
            }
        }
        return options;
    }
}
