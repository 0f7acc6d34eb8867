package dev.parley.engine.sql;

/**
 * A stored call of the SQL function {@code post}.
 *
 * @param id orders the calls of one transaction, and those of transactions that did not overlap
 * @param lastChange the last disruptive change of the definitions that the caller saw
 */
public record PostRequest(long id, int lastChange, RequestedPost post) {}
