package dev.parley.engine.xml;

/**
 * Why a body is refused.
 *
 * @param errorNumber SQL Server's, positive
 * @param complaint one or more sentences, which do not name the message type
 */
public record Rejection(int errorNumber, String complaint) {

    private static final int MAX_COMPLAINT = 1000;

    /** A parser quotes the value that it objects to, however long that is. */
    public Rejection {
        if (complaint.length() > MAX_COMPLAINT) {
            complaint = complaint.substring(0, MAX_COMPLAINT) + "...";
        }
    }
}
