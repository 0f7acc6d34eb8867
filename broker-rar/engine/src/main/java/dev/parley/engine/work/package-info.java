/** The buffer of one transaction: the groups that it has locked, and how its changes become one commit. */
@NullMarked
package dev.parley.engine.work;

import org.jspecify.annotations.NullMarked;
