/** Joins an application's sessions to its JTA transactions, through the server's connection pools. */
@NullMarked
package dev.parley.adapter.outbound;

import org.jspecify.annotations.NullMarked;
