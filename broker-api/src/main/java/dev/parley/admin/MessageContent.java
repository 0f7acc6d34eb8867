package dev.parley.admin;

import dev.parley.MessageKind;
import dev.parley.Validation;
import java.nio.charset.Charset;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/** What a stored message says, and how often it has failed. */
public interface MessageContent {

    /** What sort of message it is. */
    MessageKind kind();

    /** The name of its message type. */
    String type();

    /** How its body was checked. */
    Validation validation();

    /** Its place in its dialog. A timer or an Error has a negative one. */
    long sequenceNumber();

    /** When it was put where it is. */
    Instant enqueuedAt();

    /** A copy of the body. */
    byte[] body();

    /** The body as text, as {@link dev.parley.ReceivedMessage#text()} reads it. */
    String text();

    /** The body as text in this charset, as {@link dev.parley.ReceivedMessage#text(Charset)} reads it. */
    String text(Charset charset);

    /** Its headers. */
    Map<String, Object> headers();

    /** How many rollbacks have been counted against it. */
    int failures();

    /** The cause of the last one, with its stack trace. */
    Optional<String> lastFailure();
}
