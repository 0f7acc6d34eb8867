package dev.parley.engine.security;

import dev.parley.engine.catalog.Access;
import dev.parley.engine.transaction.Statements;
import java.util.function.Function;

/**
 * The user that statements run as. It belongs to a session, and never to a connection or a transaction, which sessions
 * of several users may share.
 */
public record Caller(int id, String name) {
    public static final Caller OWNER = new Caller(Access.OWNER, "dbo");

    public boolean isOwner() {
        return id == Access.OWNER;
    }

    /** The same work, held to this user's permissions. */
    public <T> Function<Statements, T> bind(Function<Statements, T> work) {
        return isOwner() ? work : statements -> statements.as(this, work);
    }
}
