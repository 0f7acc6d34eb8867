/** The routes of the HTTP API that make repairs. */
@NullMarked
package dev.parley.admin.http.repair;

import org.jspecify.annotations.NullMarked;
