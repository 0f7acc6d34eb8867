package dev.parley;

/** What a message type demands of a body. A message that fails is set aside, and its dialog gets an Error. */
public enum Validation {
    /** Anything, or nothing. */
    NONE,
    /** No body. */
    EMPTY,
    /** Well-formed XML, or no body. */
    WELL_FORMED_XML,
    /** XML that satisfies the type's schema collection. */
    VALID_XML
}
