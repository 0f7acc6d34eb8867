package dev.parley.engine.model;

import java.util.stream.Stream;

/** The places in which an endpoint's messages are stored. */
public enum MessageBox {
    /** Messages that have arrived for the endpoint. */
    QUEUE(0),
    /** Messages that it has sent and that could not be delivered yet. */
    TRANSMISSION(1),
    /** Messages that it has received, kept by RETENTION. */
    RECEIVED(2),
    /** Copies of the messages that it has sent, kept by RETENTION. */
    SENT(3),
    /** A plain message whose delivery time has not come. */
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
