/** The Unix domain socket beside an embedded store, over which parley-cli has a running broker execute a command. */
@NullMarked
package dev.parley.admin.socket;

import org.jspecify.annotations.NullMarked;
