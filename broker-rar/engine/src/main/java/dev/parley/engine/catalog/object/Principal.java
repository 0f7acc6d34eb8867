package dev.parley.engine.catalog.object;

import dev.parley.engine.catalog.name.Name;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A user or a login. The two share a name only if they belong together, so a name always means one identity.
 *
 * @param login the id of a user's login, if it has one
 * @param passwordHash as {@code Passwords} makes it; null if it cannot sign on with a password
 */
public record Principal(
        int id,
        Kind kind,
        Name name,
        @Nullable Integer login,
        @Nullable String passwordHash,
        boolean disabled) implements CatalogObject {

    /** The role that everyone is in. An unauthenticated peer has only its permissions. */
    public static final int PUBLIC_ID = 0;

    /** dbo, who may do everything. */
    public static final int OWNER_ID = 1;

    public static final Principal PUBLIC = new Principal(PUBLIC_ID, Kind.USER, new Name("public"), null, null, false);
    public static final Principal DBO = new Principal(OWNER_ID, Kind.USER, new Name("dbo"), null, null, false);

    /** The names are a stored format. */
    public enum Kind {
        USER,
        LOGIN
    }

    public Principal withLogin(@Nullable Integer changed) {
        return new Principal(id, kind, name, changed, passwordHash, disabled);
    }

    public Principal withPasswordHash(@Nullable String changed) {
        return new Principal(id, kind, name, login, changed, disabled);
    }

    public Principal withDisabled(boolean status) {
        return new Principal(id, kind, name, login, passwordHash, status);
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT) + " " + name;
    }
}
