/** What the adapter needs of any application server: its directory, transaction manager and identity. */
@NullMarked
package dev.parley.adapter.server;

import org.jspecify.annotations.NullMarked;
