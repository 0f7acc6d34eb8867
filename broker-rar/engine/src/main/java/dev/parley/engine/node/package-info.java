/** What all parts of one running broker share: the current catalog, signals, alerts, limits and leases. */
@NullMarked
package dev.parley.engine.node;

import org.jspecify.annotations.NullMarked;
