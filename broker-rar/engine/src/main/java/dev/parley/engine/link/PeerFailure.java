package dev.parley.engine.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Why packets cannot go to another broker, or are not taken there.
 *
 * @param cause the kind of failure, for code that must not depend on the wording
 * @param reason for people, in whole sentences with the remedy
 */
public record PeerFailure(Cause cause, String reason) {

    /** What an operator has to fix. The codes are sent to other brokers, so they must not change. */
    public enum Cause {
        /** Any other cause, and every failure that a broker reports without a code. */
        OTHER(0),
        /** A user lacks a permission, here or on the other broker. */
        PERMISSION(1),
        /** A certificate or its key is missing, out of date or not trusted. */
        CERTIFICATE(2);

        private final byte code;

        Cause(int code) {
            this.code = (byte) code;
        }
    }

    public static PeerFailure other(String reason) {
        return new PeerFailure(Cause.OTHER, reason);
    }

    /** Reads what {@link #encode} wrote. Control characters become spaces, so that a peer cannot forge lines in the log. */
    public static PeerFailure decode(byte[] bytes) {
        Cause cause = Stream.of(Cause.values())
                .filter(coded -> coded != Cause.OTHER && bytes.length > 0 && bytes[bytes.length - 1] == coded.code)
                .findFirst()
                .orElse(Cause.OTHER);
        String reason = new String(bytes, 0, bytes.length - (cause == Cause.OTHER ? 0 : 1), UTF_8);
        return new PeerFailure(cause, PeerText.oneLine(reason));
    }

    /**
     * The reason in UTF-8 and then the cause's code, in at most {@code limit} bytes. The code is a control character, so
     * a broker that knows no codes shows it as a space.
     */
    public byte[] encode(int limit) {
        byte[] text = reason.getBytes(UTF_8);
        if (cause == Cause.OTHER) {
            return Arrays.copyOf(text, Math.min(text.length, limit));
        }
        byte[] bytes = Arrays.copyOf(text, Math.min(text.length + 1, limit));
        bytes[bytes.length - 1] = cause.code;
        return bytes;
    }

    /** The same failure, with some words before its reason. */
    public PeerFailure after(String introduction) {
        return new PeerFailure(cause, introduction + " " + reason);
    }
}
