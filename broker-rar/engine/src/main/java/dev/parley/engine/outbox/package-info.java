/** Posts the rows of an outbox table in another database, each once, with no transaction that spans both. */
@NullMarked
package dev.parley.engine.outbox;

import org.jspecify.annotations.NullMarked;
