/** All that relies on the internals of WildFly and its transaction manager Narayana, and the check of it at the start. */
@NullMarked
package dev.parley.adapter.wildfly;

import org.jspecify.annotations.NullMarked;
