/** The entry point for a deployment, which reads T-SQL scripts and applies their definitions to a catalog. */
@NullMarked
package dev.parley.tsql;

import org.jspecify.annotations.NullMarked;
