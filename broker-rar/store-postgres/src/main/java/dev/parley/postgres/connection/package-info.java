/** Connections to PostgreSQL, the transactions on them, and what their failures mean. */
@NullMarked
package dev.parley.postgres.connection;

import org.jspecify.annotations.NullMarked;
