package dev.parley.engine.table;

import java.util.UUID;

/** A node that has started and has not stopped cleanly, with the name of its process. The id is the node's. */
public record RunningNodeRow(UUID id, String process) implements Row {}
