/** Internal. Drives the sample shop, checks its database, and shows both in the demo. */
@NullMarked
package dev.parley.it.shop;

import org.jspecify.annotations.NullMarked;
