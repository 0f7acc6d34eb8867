/** Options and converters that several commands share. */
@NullMarked
package dev.parley.admin.option;

import org.jspecify.annotations.NullMarked;
