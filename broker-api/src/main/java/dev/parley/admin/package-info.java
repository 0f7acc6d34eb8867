/** For operators and their tools: what a broker holds, and how to mend it. Only Parley implements these interfaces. */
@NullMarked
package dev.parley.admin;

import org.jspecify.annotations.NullMarked;
