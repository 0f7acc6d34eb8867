package dev.parley.engine.xml;

/**
 * Why a body is refused.
 *
 * @param errorNumber SQL Server's, positive
 * @param complaint one or more sentences, which do not name the message type
 */
public record Rejection(int errorNumber, String complaint) {

    private static final int MAX_COMPLAINT = 1000;

    /** A parser's message quotes the offending value, however long, so it is cut. */
    public Rejection {
        if (complaint.length() > MAX_COMPLAINT) {
            complaint = complaint.substring(0, MAX_COMPLAINT) + "...";
        }
    }
}
