/** Delivers messages to listeners, with one reader thread for each conversation group that has work. */
@NullMarked
package dev.parley.runtime.activation;

import org.jspecify.annotations.NullMarked;
