package dev.parley.jms.destination;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.node.Catalogs;
import dev.parley.engine.request.NewDialog;
import dev.parley.jms.support.JmsOptions;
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

    private static final String QUEUE_OPTIONS =
            "The options are " + new TreeSet<>(DestinationAddress.OPTIONS) + ", spelt exactly so, as name=value.";

    private DestinationNameCheck() {}

    /** Returns the address that is meant. */
    public static DestinationAddress resolve(
            DestinationAddress given, Catalogs catalogs, JmsOptions options, boolean sending)
            throws InvalidDestinationException {
        return resolve(given, address -> exists(address, catalogs), options, sending);
    }

    /** As {@link #resolve}, for a name that is being defined, when the store may not be open. */
    public static DestinationAddress resolveNew(DestinationAddress given, JmsOptions options)
            throws InvalidDestinationException {
        return resolve(given, address -> false, options, false);
    }

    /** Whether the service exists, or the topic has a subscription. */
    public static boolean exists(DestinationAddress address, Catalogs catalogs) {
        Predicate<Catalog> has = catalog -> address.isTopic()
                ? !catalog.mailboxes().subscriptionsTo(address.name()).isEmpty()
                : catalog.services().find(address.name()).isPresent();
        return has.test(catalogs.current()) || has.test(catalogs.latest());
    }

    private static DestinationAddress resolve(
            DestinationAddress given, Predicate<DestinationAddress> exists, JmsOptions options, boolean sending)
            throws InvalidDestinationException {
        DestinationAddress bare = options.literalNames() ? given : ArtemisNames.withoutPrefix(given);
        DestinationAddress meant = bare.equals(given) || exists.test(given) ? given : bare;
        NewDialog opening = meant.opening();
        // A dialog's target may be on another broker, so only the service that it comes from is checked.
        DestinationAddress local = opening == null
                ? meant
                : new DestinationAddress(DestinationAddress.Kind.SERVICE, requireNonNull(opening.from()), null, false);
        if (local.isPlain()) {
            Optional<String> mistake = mistakeIn(local)
                    .or(() -> options.literalNames() ? Optional.empty() : ArtemisNames.lackedFeature(local, sending));
            if (mistake.isPresent() && !exists.test(local)) {
                throw new InvalidDestinationException("'" + local.name() + "' is no destination. " + mistake.get());
            }
        }
        return meant;
    }

    private static Optional<String> mistakeIn(DestinationAddress address) {
        String name = address.name();
        String options = address.isTopic() ? "A topic takes no options." : QUEUE_OPTIONS;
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
