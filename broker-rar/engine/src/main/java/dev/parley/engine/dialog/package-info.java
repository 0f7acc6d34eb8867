/** The state machine of one side of a dialog, as a transaction changes it. */
@NullMarked
package dev.parley.engine.dialog;

import org.jspecify.annotations.NullMarked;
