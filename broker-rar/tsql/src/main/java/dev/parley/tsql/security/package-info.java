/** Internal. Reads the statements for routes, the endpoint, keys, users and permissions. */
@NullMarked
package dev.parley.tsql.security;

import org.jspecify.annotations.NullMarked;
