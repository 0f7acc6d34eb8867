/** Copies a stopped broker from the embedded store to a database. */
@NullMarked
package dev.parley.admin.backup;

import org.jspecify.annotations.NullMarked;
