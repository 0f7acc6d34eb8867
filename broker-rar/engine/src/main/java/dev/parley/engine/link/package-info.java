/** The port to the network. The transport module implements it. */
@NullMarked
package dev.parley.engine.link;

import org.jspecify.annotations.NullMarked;
