/** Internal: what operators reach a running broker through. */
@NullMarked
package dev.parley.ops;

import org.jspecify.annotations.NullMarked;
