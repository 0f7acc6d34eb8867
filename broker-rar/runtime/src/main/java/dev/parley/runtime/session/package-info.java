/** Internal. The application's API over the engine. Waiting for messages happens here, outside the engine. */
@NullMarked
package dev.parley.runtime.session;

import org.jspecify.annotations.NullMarked;
