/** The HTTP API, and the console that is served with it. */
@NullMarked
package dev.parley.admin.http;

import org.jspecify.annotations.NullMarked;
