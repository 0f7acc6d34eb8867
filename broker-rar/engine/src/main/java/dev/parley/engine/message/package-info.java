/** What a message carries: its envelope, its charset, its validation, and the messages that the broker makes. */
@NullMarked
package dev.parley.engine.message;

import org.jspecify.annotations.NullMarked;
