/** Shares one broker among the adapter's activations on a store, and runs its tasks on the server's threads. */
@NullMarked
package dev.parley.adapter.broker;

import org.jspecify.annotations.NullMarked;
