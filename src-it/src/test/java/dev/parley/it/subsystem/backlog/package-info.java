/** An application that leaves messages waiting in its provider, and later reads them from whichever provider it has. */
@NullMarked
package dev.parley.it.subsystem.backlog;

import org.jspecify.annotations.NullMarked;
