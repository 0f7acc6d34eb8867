/** Internal. Options and exceptions, which every other package uses. */
@NullMarked
package dev.parley.jms.support;

import org.jspecify.annotations.NullMarked;
