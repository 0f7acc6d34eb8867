/** Internal. Works out why conversations are not moving. */
@NullMarked
package dev.parley.ops.diagnosis;

import org.jspecify.annotations.NullMarked;
