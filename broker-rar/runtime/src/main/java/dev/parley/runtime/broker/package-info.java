/** Opens a broker from its settings, puts its parts together, and runs its background work. */
@NullMarked
package dev.parley.runtime.broker;

import org.jspecify.annotations.NullMarked;
