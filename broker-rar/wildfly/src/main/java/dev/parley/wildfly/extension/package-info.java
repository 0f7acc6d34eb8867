/** WildFly's extension: it registers the subsystem {@code parley}, and puts its parts together. */
@NullMarked
package dev.parley.wildfly.extension;

import org.jspecify.annotations.NullMarked;
