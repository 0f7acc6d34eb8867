/** Internal. Runs real WildFly servers for the tests, the demo and the benchmark. */
@NullMarked
package dev.parley.it.server;

import org.jspecify.annotations.NullMarked;
