/** Sends what the archive's own copy of SLF4J logs to the server's log. */
@NullMarked
package dev.parley.adapter.logging;

import org.jspecify.annotations.NullMarked;
