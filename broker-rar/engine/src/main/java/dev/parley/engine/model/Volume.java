package dev.parley.engine.model;

/** A number of messages, and their bytes as {@link Content#size()} counts them. */
public record Volume(long messages, long bytes) {

    public static final Volume NONE = new Volume(0, 0);

    /** One message. */
    public static Volume of(Content content) {
        return new Volume(1, content.size());
    }

    public Volume plus(Volume more) {
        return new Volume(messages + more.messages, bytes + more.bytes);
    }

    public Volume minus(Volume less) {
        return new Volume(messages - less.messages, bytes - less.bytes);
    }
}
