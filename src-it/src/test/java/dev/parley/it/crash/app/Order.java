package dev.parley.it.crash.app;

/** One of the numbered messages of a stream. A stream's name starts with its API. */
public record Order(String stream, int number) {
    /** Ends the name of a stream whose orders are handled with no row, and so in one phase. */
    public static final String BARE = "-bare";

    static Order parse(String text) {
        int colon = text.indexOf(':');
        return new Order(text.substring(0, colon), Integer.parseInt(text.substring(colon + 1)));
    }

    public Api api() {
        return Api.valueOf(stream.substring(0, stream.indexOf('-')));
    }

    @Override
    public String toString() {
        return stream + ":" + number;
    }
}
