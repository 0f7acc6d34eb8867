/** Internal: the HTTP API, and the console that is served with it. */
@NullMarked
package dev.parley.ops.http;

import org.jspecify.annotations.NullMarked;
