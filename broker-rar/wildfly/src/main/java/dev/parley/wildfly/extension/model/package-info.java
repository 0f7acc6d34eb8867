/** The subsystem's resources and attributes, as the configuration file and the management model have them. */
@NullMarked
package dev.parley.wildfly.extension.model;

import org.jspecify.annotations.NullMarked;
