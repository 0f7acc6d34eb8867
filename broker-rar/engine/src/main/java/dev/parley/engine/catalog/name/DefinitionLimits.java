package dev.parley.engine.catalog.name;

import dev.parley.BrokerException;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.model.ConversationEndpoint;

/** What a name or a number in a definition may be. Each check throws a {@link BrokerException}. */
public final class DefinitionLimits {

    private static final int MAX_NAME = 128;

    private static final int MAX_READERS = 32767;

    private DefinitionLimits() {}

    /** Checks an object's name, or one part of a qualified name. */
    public static String name(String name) {
        if (name.isBlank()) {
            throw new BrokerException(ErrorNumber.NAME_EMPTY, "A name cannot be empty.");
        }
        if (name.indexOf(0) >= 0) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "The name '" + name.replace('\0', '?')
                            + "' has a NUL character, which not every store can keep. Remove it.");
        }
        if (name.length() > MAX_NAME) {
            throw new BrokerException(
                    ErrorNumber.NAME_TOO_LONG,
                    "The name that starts '" + name.substring(0, 40) + "' has " + name.length()
                            + " characters. Shorten it to " + MAX_NAME + ".");
        }
        return name;
    }

    /** Checks the name of a service that may be on another broker. */
    public static String farService(String name) {
        if (name.isEmpty() || name.length() > ConversationEndpoint.MAX_FAR_SERVICE || name.indexOf(0) >= 0) {
            throw new BrokerException(
                    ErrorNumber.BAD_SERVICE_NAME,
                    "The target service '%s' is no service name. Give 1 to %d characters, none of them NUL."
                            .formatted(name, ConversationEndpoint.MAX_FAR_SERVICE));
        }
        return name;
    }

    /** Checks the broker instance that a dialog names. */
    public static String brokerInstance(String instance) {
        if (instance.length() > MAX_NAME || instance.indexOf(0) >= 0) {
            throw new BrokerException(
                    ErrorNumber.BAD_BROKER_INSTANCE,
                    "That is no broker instance. Give up to " + MAX_NAME + " characters, none of them NUL.");
        }
        return instance;
    }

    /** Parses and checks the value of MAX_QUEUE_READERS. */
    public static int maxReaders(String number) {
        if (!number.matches("0*\\d{1,5}") || Integer.parseInt(number) > MAX_READERS) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "MAX_QUEUE_READERS is " + number + ". Give a whole number from 0 to " + MAX_READERS + ".");
        }
        return Integer.parseInt(number);
    }

    public static QualifiedName name(QualifiedName name) {
        return new QualifiedName(name(name.schema()), name(name.name()));
    }

    public static QualifiedName queueName(QualifiedName name) {
        if (name.name().startsWith("#")) {
            throw new BrokerException(
                    BrokerException.INVALID_ARGUMENT,
                    "Queue " + name + " cannot be temporary. Choose a name that does not start with #.");
        }
        return name(name);
    }
}
