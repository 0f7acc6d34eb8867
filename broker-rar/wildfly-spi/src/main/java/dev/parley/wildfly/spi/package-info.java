/**
 * What WildFly's subsystem asks of the adapter. The subsystem is a module of the server and the adapter is a deployment,
 * so these interfaces are all that they share. The adapter offers each as a service.
 */
@NullMarked
package dev.parley.wildfly.spi;

import org.jspecify.annotations.NullMarked;
