package dev.parley.engine.link;

/** Whether packets can go to an address just now. */
public sealed interface Reachability {
    record Up(Link link) implements Reachability {}

    /** A connection is being made, and the one before it, if any, did not fail. */
    record Connecting() implements Reachability {}

    /** The last attempt failed. An address stays down while it is being retried. */
    record Down(PeerFailure failure) implements Reachability {
        public String reason() {
            return failure.reason();
        }
    }
}
