/** The store's directory: its lock, its permissions, and syncing it. */
@NullMarked
package dev.parley.sqlite.file;

import org.jspecify.annotations.NullMarked;
