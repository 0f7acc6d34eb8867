/** Internal: queues and catalog views as tables. */
@NullMarked
package dev.parley.tsql.views;

import org.jspecify.annotations.NullMarked;
