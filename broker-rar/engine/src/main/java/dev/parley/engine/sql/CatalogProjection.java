package dev.parley.engine.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The facts of a catalog that a database's SQL functions and views need. Its size is in proportion to the catalog's.
 *
 * @param lastChange the id of the last disruptive change
 * @param obstacle why the broker delivers no message; null if it delivers
 */
public record CatalogProjection(
        int lastChange,
        @Nullable String obstacle,
        List<QueueFacts> queues,
        List<ServiceFacts> services,
        List<Named> contracts,
        List<Named> messageTypes,
        List<Accepted> accepted,
        List<Allowed> allowed,
        List<QuotaLimit> limits,
        List<User> users,
        List<PermissionRule> rules,
        List<Poster> posters) {

    public static final CatalogProjection EMPTY = new CatalogProjection(
            0, null, List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of(),
            List.of());

    public record Named(int id, String name) {}

    /** {@code quoted} is the name as statements and errors write it. */
    public record QueueFacts(int id, String schema, String name, String quoted, boolean enabled, boolean retention) {}

    /**
     * A service.
     *
     * @param local false if a route takes new dialogs for this name to another broker
     * @param obstacle why it takes no messages; null if it does
     */
    public record ServiceFacts(
            int id,
            String name,
            int queue,
            boolean local,
            boolean takesDefault,
            boolean limited,
            @Nullable String obstacle) {}

    /** A contract that a service accepts. */
    public record Accepted(int service, int contract) {}

    /** A message type in a contract, with the sides that may send it. */
    public record Allowed(int contract, int messageType, boolean byInitiator, boolean byTarget) {}

    /**
     * One limit of a quota.
     *
     * @param queue null for the transmission queue
     * @param lifting the statement that removes the limit
     */
    public record QuotaLimit(@Nullable Integer queue, String option, long most, String lifting) {}

    /** {@code knownAs} is the user's name, or that of its login. */
    public record User(String knownAs, int id, String name, boolean connects) {}

    /**
     * Of the rules for a permission that match an object and a user, the one with the lowest precedence decides. With
     * none, the permission is refused.
     *
     * @param object null for all objects
     * @param user null for all users
     */
    public record PermissionRule(
            String permission,
            @Nullable Integer object,
            @Nullable Integer user,
            int precedence,
            boolean allows) {}

    /**
     * A role whose user may send to a service by a rule for just the two of them. It saves {@code post} weighing the
     * rules.
     */
    public record Poster(int service, String role) {}
}
