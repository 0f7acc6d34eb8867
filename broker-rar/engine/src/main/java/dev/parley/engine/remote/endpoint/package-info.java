/** What this broker stores about the far side of a remote dialog, and the transactions that change it. */
@NullMarked
package dev.parley.engine.remote.endpoint;

import org.jspecify.annotations.NullMarked;
