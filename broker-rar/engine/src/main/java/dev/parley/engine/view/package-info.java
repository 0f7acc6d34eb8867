/** The read-only views of queues, dialogs, locks and definitions. */
@NullMarked
package dev.parley.engine.view;

import org.jspecify.annotations.NullMarked;
