/** Internal. The shared datasource: the broker's SQL on the application's connection, in its JTA transactions. */
@NullMarked
package dev.parley.runtime.shared;

import org.jspecify.annotations.NullMarked;
