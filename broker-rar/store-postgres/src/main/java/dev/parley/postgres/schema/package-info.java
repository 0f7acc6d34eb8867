/** Installs, checks and migrates the tables and functions of a broker. */
@NullMarked
package dev.parley.postgres.schema;

import org.jspecify.annotations.NullMarked;
