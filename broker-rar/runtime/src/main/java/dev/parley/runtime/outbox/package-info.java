/** Internal: reaches an outbox table in an application's database through JDBC. */
@NullMarked
package dev.parley.runtime.outbox;

import org.jspecify.annotations.NullMarked;
