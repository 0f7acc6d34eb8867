/** Applies scripts idempotently: picks out their definitions, and merges those with what earlier scripts said. */
@NullMarked
package dev.parley.tsql.deploy;

import org.jspecify.annotations.NullMarked;
