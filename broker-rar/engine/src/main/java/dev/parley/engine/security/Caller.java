package dev.parley.engine.security;

import dev.parley.engine.catalog.object.Principal;

/**
 * The user that statements run as. It belongs to a session, and never to a connection or a transaction, which sessions
 * of several users may share.
 */
public record Caller(int id, String name) {
    public static final Caller OWNER = new Caller(Principal.OWNER_ID, "dbo");

    public boolean isOwner() {
        return id == Principal.OWNER_ID;
    }
}
