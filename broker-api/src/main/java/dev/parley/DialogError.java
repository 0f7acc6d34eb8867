package dev.parley;

/**
 * Why a dialog failed.
 *
 * @param code positive if the far application chose it; otherwise a Service Broker error number, negated
 * @param description the reason in words
 */
public record DialogError(int code, String description) {}
