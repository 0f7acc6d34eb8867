/** Delivers messages to message-driven beans, in transactions that the container starts. */
@NullMarked
package dev.parley.adapter.inbound;

import org.jspecify.annotations.NullMarked;
