/** Internal: what a T-SQL session needs of its host. */
@NullMarked
package dev.parley.runtime.script;

import org.jspecify.annotations.NullMarked;
