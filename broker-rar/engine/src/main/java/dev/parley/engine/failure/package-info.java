/** Reads what has failed, and groups it by queue and root cause. */
@NullMarked
package dev.parley.engine.failure;

import org.jspecify.annotations.NullMarked;
