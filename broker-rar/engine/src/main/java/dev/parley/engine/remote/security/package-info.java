/** Which neighbours may connect, and which certificates and keys secure a dialog. */
@NullMarked
package dev.parley.engine.remote.security;

import org.jspecify.annotations.NullMarked;
