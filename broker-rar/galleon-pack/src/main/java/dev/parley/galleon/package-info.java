/** Writes, during the build, the parts of the feature pack that follow from the subsystem and its module. */
@NullMarked
package dev.parley.galleon;

import org.jspecify.annotations.NullMarked;
