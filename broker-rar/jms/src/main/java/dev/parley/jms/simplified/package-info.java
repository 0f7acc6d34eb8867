/** Internal. The simplified API, over the classic one. */
@NullMarked
package dev.parley.jms.simplified;

import org.jspecify.annotations.NullMarked;
