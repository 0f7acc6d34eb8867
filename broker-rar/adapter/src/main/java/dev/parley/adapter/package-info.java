/** The resource adapter as an application server sees it: the classes that {@code ra.xml} names, and their bases. */
@NullMarked
package dev.parley.adapter;

import org.jspecify.annotations.NullMarked;
