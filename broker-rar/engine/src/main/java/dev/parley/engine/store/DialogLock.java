package dev.parley.engine.store;

import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.sql.RequestedDialog;
import java.util.UUID;

/** The result of trying to lock a dialog's group. */
public sealed interface DialogLock {

    /** The group is locked. */
    record Locked(StoredDialog dialog) implements DialogLock {}

    /** Another transaction holds the group. */
    record Busy(UUID group) implements DialogLock {}

    /** The group is free, and its message has a mark that the caller did not know. Nothing is locked. */
    record Marked(long mark) implements DialogLock {}

    /** Requests from SQL wait for the dialog, which may not have been begun yet. Nothing is locked. */
    record Requested(RequestedDialog dialog) implements DialogLock {}

    /** There is no such dialog. */
    record Missing() implements DialogLock {}
}
