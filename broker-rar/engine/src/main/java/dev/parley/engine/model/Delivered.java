package dev.parley.engine.model;

/** Messages in a queue, each of which has been delivered {@code count} times. */
public record Delivered(Span messages, int count) {}
