package dev.parley.engine.link;

/** Makes text that another broker or a client has sent safe to show. */
public final class PeerText {

    private PeerText() {}

    /** Replaces control and formatting characters, so that the text cannot forge a line in the log or reorder one. */
    public static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " ");
    }
}
