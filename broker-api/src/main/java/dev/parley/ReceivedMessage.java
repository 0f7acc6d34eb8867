package dev.parley;

import java.nio.charset.Charset;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** A message taken from a queue. Immutable, and readable after its transaction has ended. */
public interface ReceivedMessage {

    /** The receiving side of the message's dialog. */
    Dialog dialog();

    /** The conversation group that was locked to receive it. */
    UUID groupId();

    /** Whether it comes from the far application or from the broker. */
    MessageKind kind();

    /** The name of its message type. */
    String type();

    /** The check that it passed on arrival. */
    Validation validation();

    /** Its place in this direction of the dialog, from 0. Negative for Timer and Error, which overtake. */
    long sequenceNumber();

    /** When it reached the queue. */
    Instant enqueuedAt();

    /** 1 the first time, and one more for each rollback that was counted against it. */
    int attempt();

    /** Whether it may have been delivered before, even if no failure was counted, as after a crash. */
    boolean isRedelivered();

    /** Why the last counted attempt failed: the root cause, and a stack trace if there was one. */
    Optional<String> lastFailure();

    /** A copy of the body, exactly as sent; empty if there is none. */
    byte[] body();

    /**
     * The body as text. What was sent as text, from Java, JMS or T-SQL, comes back unchanged. Of a body that was sent as
     * bytes, XML is read by its own byte order mark or declaration, and anything else as UTF-8.
     *
     * @throws BrokerException 8402 if the bytes are not legal in that charset
     */
    String text();

    /**
     * The body as text in this charset, whatever its sender recorded or its XML declares.
     *
     * @throws BrokerException 8402 if the bytes are not legal in it
     */
    String text(Charset charset);

    /**
     * The body as {@linkplain OutgoingMessage#of(String, Object) an object} of this class. Fields that the class lacks are ignored.
     *
     * @throws BrokerException 8402, which names the field, if the body does not fit the class
     */
    <T> T body(Class<T> type);

    /** The headers, with the types they were sent with. Unmodifiable. */
    Map<String, Object> headers();

    /** The code and description, if this is an {@link MessageKind#ERROR}. */
    Optional<DialogError> error();

    /** The reminder's name, if this is a {@link MessageKind#REMINDER}. */
    Optional<String> reminder();
}
