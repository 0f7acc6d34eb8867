/** The adapter's side of WildFly's subsystem {@code parley}. */
@NullMarked
package dev.parley.adapter.subsystem;

import org.jspecify.annotations.NullMarked;
