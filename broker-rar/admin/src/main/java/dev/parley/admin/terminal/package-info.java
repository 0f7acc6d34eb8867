/** What a command reads and writes: the user's standard streams and script files, and result sets as text. */
@NullMarked
package dev.parley.admin.terminal;

import org.jspecify.annotations.NullMarked;
