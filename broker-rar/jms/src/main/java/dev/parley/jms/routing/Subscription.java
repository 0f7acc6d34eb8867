package dev.parley.jms.routing;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.security.Authorizer;
import dev.parley.engine.selector.Selector;
import jakarta.jms.IllegalStateException;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A subscription to a topic, as a consumer asks for it. It is kept as a mailbox, whose name is a stored format.
 *
 * @param name null for one that is neither durable nor shared
 * @param excluded the publisher whose messages it does not get; null for none
 */
public record Subscription(
        @Nullable String clientId,
        @Nullable String name,
        boolean durable,
        boolean shared,
        @Nullable String excluded) {

    public static void unsubscribe(SubscriptionRegistry registry, @Nullable String clientId, @Nullable String name)
            throws JMSException {
        Subscription subscription = new Subscription(clientId, requireName(name), true, false, null);
        registry.change(subscription.mailboxName(), (existing, inUse) -> {
            if (existing == null) {
                throw new InvalidDestinationException("There is no durable " + subscription + ".");
            }
            registry.authorizer().owns(existing);
            if (inUse) {
                throw new IllegalStateException("The " + subscription + " has a consumer. Close that first.");
            }
            return null;
        });
    }

    public static String requireName(@Nullable String name) throws InvalidDestinationException {
        if (name == null || name.isEmpty()) {
            throw new InvalidDestinationException("The subscription has no name. Give it one.");
        }
        return name;
    }

    static List<Mailbox> durableOf(Catalog catalog, String clientId) {
        return catalog.mailboxes().withNamePrefix(prefix(true, clientId));
    }

    SubscriptionRegistry.Registration join(SubscriptionRegistry registry, String topic, Selector selector)
            throws JMSException {
        String mailbox = mailboxName();
        Mailbox.Subscription wanted = termsFor(topic, selector);
        Authorizer authorizer = registry.authorizer();
        return registry.register(mailbox, !durable, (stated, inUse) -> {
            Mailbox existing = stated == null || inUse ? stated : ImportTargets.withSharing(stated, shared);
            if (existing != null) {
                authorizer.owns(existing);
            }
            if (existing != null
                    && existing.purpose() instanceof Mailbox.Subscription stored
                    && stored.shared() != shared) {
                throw new JMSException("The %s exists, and is %s. Use it as such, or unsubscribe first."
                        .formatted(this, shared ? "not shared" : "shared"));
            }
            boolean same = existing != null && wanted.equals(existing.purpose());
            if (inUse && !(shared && same)) {
                throw new JMSException("The %s has a consumer%s. Close that first, or choose another name."
                        .formatted(this, shared ? " with another topic or selector" : ", and is not shared"));
            }
            if (existing == null) {
                return registry.newMailbox(mailbox, wanted, durable);
            }
            Mailbox joined = same ? existing : registry.newMailbox(mailbox, wanted, durable);
            return joined.withCreator(
                    authorizer.claims(existing)
                            ? Integer.valueOf(authorizer.caller().id())
                            : existing.creator());
        });
    }

    @Override
    public String toString() {
        return "subscription '" + name + "' "
                + (clientId == null ? "with no client id" : "of client '" + clientId + "'");
    }

    Mailbox.Subscription termsFor(String topic, Selector selector) {
        return new Mailbox.Subscription(
                topic, requireNonNullElse(selector.text(), ""), requireNonNullElse(excluded, ""), shared);
    }

    String mailboxName() {
        if (name == null) {
            return "subscription:" + UUID.randomUUID();
        }

        return prefix(durable, requireNonNullElse(clientId, "")) + escape(name);
    }

    private static String prefix(boolean durable, String clientId) {
        return (durable ? "durable:" : "shared:") + escape(clientId) + ":";
    }

    /**
     * Escapes the separator. NUL is escaped too, since a dead letter stores its mailbox's name and PostgreSQL's text
     * cannot hold one.
     */
    private static String escape(String part) {
        return part.replace("\\", "\\\\").replace(":", "\\:").replace("\0", "\\0");
    }

    /** What this subscription was made with, if it exists. */
    public Optional<Mailbox.Subscription> storedTerms(SubscriptionRegistry registry) throws JMSException {
        Optional<Mailbox> stored = registry.change(mailboxName(), (existing, inUse) -> existing);
        stored.ifPresent(registry.authorizer()::owns);
        return stored.map(mailbox -> (Mailbox.Subscription) mailbox.purpose());
    }
}
