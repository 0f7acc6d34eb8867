package dev.parley.engine.store;

import java.util.UUID;

/** A message's count of failures, just after one was added. */
public record FailureCount(UUID handle, long sequence, String type, int failures) {}
