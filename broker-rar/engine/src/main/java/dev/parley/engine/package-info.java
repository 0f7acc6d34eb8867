/** Internal. The rules of dialogs, groups and transactions, written once for every store. */
@NullMarked
package dev.parley.engine;

import org.jspecify.annotations.NullMarked;
