package dev.parley.jms.destination;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.node.Catalogs;
import jakarta.jms.InvalidDestinationException;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Refuses a name that looks like a mistake, such as a misspelt option, which would otherwise create a new queue or
 * topic unnoticed. If a destination with exactly that name exists it is used, since a service's name is often a URL.
 */
public final class DestinationNameCheck {
    private static final Pattern OPTION =
            Pattern.compile("(?i)\\?([^=]*=|(" + String.join("|", DestinationAddress.OPTIONS) + ")?$)");
    private static final Pattern FOREIGN_PREFIX = Pattern.compile("(?i)(temp-)?(queue|topic)://");

    private static final Pattern MISPLACED_OPTION =
            Pattern.compile("(?i)[&;](" + String.join("|", DestinationAddress.OPTIONS) + ")=");

    /** White space, including the invisible characters that come with copied text and that strip() leaves. */
    private static final String SPACE = "[\\p{javaWhitespace}\\p{IsWhite_Space}\\u200B\\u200E\\u200F\\u2060\\uFEFF]";

    private static final Pattern OUTER_SPACE = Pattern.compile("\\A" + SPACE + "|" + SPACE + "\\z");

    private DestinationNameCheck() {}

    public static void refuse(DestinationAddress address, Catalogs catalogs) throws InvalidDestinationException {
        switch (address.kind()) {
            case SERVICE -> refuseQueue(address.name(), catalogs);
            case NEW_DIALOG ->
                refuseQueue(requireNonNull(requireNonNull(address.opening()).from()), catalogs);
            case TOPIC ->
                refuse(
                        address.name(),
                        catalogs,
                        catalog -> !catalog.mailboxes()
                                .subscriptionsTo(address.name())
                                .isEmpty(),
                        "A topic takes no options.");
            default -> {}
        }
    }

    private static void refuseQueue(String name, Catalogs catalogs) throws InvalidDestinationException {
        refuse(
                name,
                catalogs,
                catalog -> catalog.services().find(name).isPresent(),
                "The options are " + new TreeSet<>(DestinationAddress.OPTIONS) + ", spelt exactly so, as name=value.");
    }

    private static void refuse(String name, Catalogs catalogs, Predicate<Catalog> exists, String options)
            throws InvalidDestinationException {
        Optional<String> mistake = mistakeIn(name, options);
        if (mistake.isPresent() && !exists.test(catalogs.current()) && !exists.test(catalogs.latest())) {
            throw new InvalidDestinationException("'" + name + "' is no destination. " + mistake.get());
        }
    }

    private static Optional<String> mistakeIn(String name, String options) {
        if (OPTION.matcher(name).find()) {
            return Optional.of("What follows the '?' is no known option. " + options);
        }
        if (MISPLACED_OPTION.matcher(name).find()) {
            return Optional.of("It has an option, and options must start with '?'. " + options);
        }
        if (DestinationAddress.hasPrefix(name)) {
            return Optional.of("Its prefix is reserved. Write it in lower case, and use createTopic for"
                    + " 'temporary-topic:' and createQueue for the others.");
        }
        if (FOREIGN_PREFIX.matcher(name).lookingAt()) {
            return Optional.of("Its prefix is another provider's. Give the name alone.");
        }
        Matcher space = OUTER_SPACE.matcher(name);
        return space.find()
                ? Optional.of("It starts or ends with white space (U+%04X). Remove that."
                        .formatted(space.group().codePointAt(0)))
                : Optional.empty();
    }
}
