/** Read-only facts for diagnosis and metrics. It takes no lock, and hides how the store keeps things. */
@NullMarked
package dev.parley.engine.inspect;

import org.jspecify.annotations.NullMarked;
