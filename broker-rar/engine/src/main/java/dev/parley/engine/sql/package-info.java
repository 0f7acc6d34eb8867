/** What SQL has asked the broker to send, and the ports through which a store hands that to the engine. */
@NullMarked
package dev.parley.engine.sql;

import org.jspecify.annotations.NullMarked;
