/** The one way by which messages leave the store, so that each is accounted for. */
@NullMarked
package dev.parley.engine.removal;

import org.jspecify.annotations.NullMarked;
