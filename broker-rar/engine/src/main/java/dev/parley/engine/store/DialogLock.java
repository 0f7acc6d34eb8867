package dev.parley.engine.store;

import dev.parley.engine.model.StoredDialog;
import java.util.UUID;

/** The result of trying to lock a dialog's group. */
public sealed interface DialogLock {

    /** The group is locked. */
    record Locked(StoredDialog dialog) implements DialogLock {}

    /** Another transaction holds the group. */
    record Busy(UUID group) implements DialogLock {}

    /** There is no such dialog. */
    record Missing() implements DialogLock {}
}
