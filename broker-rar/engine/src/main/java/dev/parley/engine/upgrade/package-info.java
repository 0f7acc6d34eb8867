/** What the stores share when they migrate from an older format. */
@NullMarked
package dev.parley.engine.upgrade;

import org.jspecify.annotations.NullMarked;
