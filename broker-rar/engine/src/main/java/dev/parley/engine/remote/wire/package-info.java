/** The bytes that brokers exchange. They are a released format. */
@NullMarked
package dev.parley.engine.remote.wire;

import org.jspecify.annotations.NullMarked;
