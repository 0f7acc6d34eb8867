/** Creates, checks and migrates the tables. */
@NullMarked
package dev.parley.sqlite.schema;

import org.jspecify.annotations.NullMarked;
