/** Which user a session runs as, and what that user may do. */
@NullMarked
package dev.parley.engine.security;

import org.jspecify.annotations.NullMarked;
