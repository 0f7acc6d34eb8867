package dev.parley.engine.admission;

import dev.parley.DialogError;
import dev.parley.engine.error.ErrorNumber;

/** The errors that a side gets because of what has happened on the far side, or on its broker. */
public final class FarErrors {
    public static final DialogError GONE =
            new DialogError(-ErrorNumber.FAR_SIDE_GONE, "The far side of the dialog no longer exists.");
    public static final DialogError EXPIRED =
            new DialogError(-ErrorNumber.LIFETIME_EXCEEDED, "The dialog has exceeded its lifetime.");
    public static final DialogError ALL_FAILED = new DialogError(
            -ErrorNumber.ALL_FAR_DIALOGS_FAILED,
            "The far broker's dialogs have been put in error by ERROR_BROKER_CONVERSATIONS.");

    public static final DialogError SECOND_COPY = new DialogError(
            -ErrorNumber.TAKEN_BY_OTHER_BROKER,
            "Another broker with this service has already taken the dialog. Give each route to the service its BROKER_INSTANCE.");
    public static final DialogError OUT_OF_STEP = new DialogError(
            -ErrorNumber.FAR_SIDE_GONE,
            "The two brokers disagree about what has been sent on the dialog, as one was restored from a backup or runs on a copy of its store. Begin a new dialog.");

    private FarErrors() {}
}
