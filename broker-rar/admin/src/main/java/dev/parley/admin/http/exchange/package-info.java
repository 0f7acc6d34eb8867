/** A request to the HTTP API and its answer, apart from their connection. */
@NullMarked
package dev.parley.admin.http.exchange;

import org.jspecify.annotations.NullMarked;
