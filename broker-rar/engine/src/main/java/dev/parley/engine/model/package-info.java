/** The values that a store keeps: endpoints, messages and their keys. */
@NullMarked
package dev.parley.engine.model;

import org.jspecify.annotations.NullMarked;
