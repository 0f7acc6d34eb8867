/** The statements on routes, the endpoint, keys, certificates, users and permissions. */
@NullMarked
package dev.parley.tsql.security;

import org.jspecify.annotations.NullMarked;
