/** Internal. Serves listeners from queues, with as many readers as there are groups for. Knows no container. */
@NullMarked
package dev.parley.runtime.activation;

import org.jspecify.annotations.NullMarked;
