package dev.parley.engine;

import dev.parley.engine.store.Message;
import java.util.UUID;

/** A message that a transaction has consumed. */
public record Received(DialogFacts dialog, UUID group, Message message) {}
