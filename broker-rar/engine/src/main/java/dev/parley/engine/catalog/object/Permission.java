package dev.parley.engine.catalog.object;

/** What can be granted. CONTROL implies the rest. The names are a stored format. */
public enum Permission {
    SEND,
    RECEIVE,
    CONNECT,
    REFERENCES,
    CONTROL,
    ALTER,
    TAKE_OWNERSHIP,
    VIEW_DEFINITION,
    IMPERSONATE,
    SELECT,
    PUBLISH,
    SUBSCRIBE;

    /** The name as T-SQL writes it. */
    public String sql() {
        return name().replace('_', ' ');
    }
}
