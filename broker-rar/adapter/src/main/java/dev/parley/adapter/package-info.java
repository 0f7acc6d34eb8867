/** Internal. Presents the broker to an application server as a resource adapter. */
@NullMarked
package dev.parley.adapter;

import org.jspecify.annotations.NullMarked;
