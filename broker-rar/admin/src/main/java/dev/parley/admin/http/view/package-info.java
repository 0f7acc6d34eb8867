/** The routes of the HTTP API that only read. */
@NullMarked
package dev.parley.admin.http.view;

import org.jspecify.annotations.NullMarked;
