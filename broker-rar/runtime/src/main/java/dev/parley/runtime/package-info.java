/** Parley in plain Java, with no server: see {@link dev.parley.runtime.Parley}. Every package below this is internal. */
@NullMarked
package dev.parley.runtime;

import org.jspecify.annotations.NullMarked;
