package dev.parley.engine.link;

/** Whether packets can go to an address just now. */
public sealed interface Reachability {
    record Up(Link link) implements Reachability {}

    /** A connection is being made, and the one before it, if any, did not fail. */
    record Connecting() implements Reachability {}

    /** The last attempt failed, for a reason given in whole sentences with its remedy. It holds during retries. */
    record Down(String reason) implements Reachability {}
}
