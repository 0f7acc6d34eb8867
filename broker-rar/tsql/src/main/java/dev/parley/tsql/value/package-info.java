/** T-SQL's data types, conversions and operators. */
@NullMarked
package dev.parley.tsql.value;

import org.jspecify.annotations.NullMarked;
