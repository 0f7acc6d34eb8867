package dev.parley.engine.model;

import java.util.stream.Stream;

/** The places in which an endpoint's messages lie. */
public enum MessageBox {
    /** Those that have arrived for it. */
    QUEUE(0),
    /** Those that it has sent and that could not be delivered yet. */
    TRANSMISSION(1),
    /** Those that it has received, and that its queue retains. */
    RECEIVED(2),
    /** Its queue's copies of those that it has sent. */
    SENT(3),
    /** A one-send whose time has not come. */
    DELAYED(4);

    private final int code;

    MessageBox(int code) {
        this.code = code;
    }

    /** The number that stores keep, and order by. */
    public int code() {
        return code;
    }

    public static MessageBox of(int code) {
        return Stream.of(values()).filter(box -> box.code == code).findFirst().orElseThrow();
    }
}
