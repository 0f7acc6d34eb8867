package dev.parley.engine.provider;

/**
 * Who a node that prepares transactions is.
 *
 * @param name the node id of its transaction manager
 * @param installation tells it from another server that has the same name; kept with its transaction log
 */
public record NodeIdentity(String name, String installation) {}
