/** Parses and validates XML bodies and schemas, within limits. */
@NullMarked
package dev.parley.engine.xml;

import org.jspecify.annotations.NullMarked;
