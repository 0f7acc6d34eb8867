/** The state that a script's session keeps between statements, and the output and waits that its host provides. */
@NullMarked
package dev.parley.tsql.session;

import org.jspecify.annotations.NullMarked;
