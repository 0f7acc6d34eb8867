/** Internal. The benchmark's AMQP client, which is the same for every broker. */
@NullMarked
package dev.parley.it.benchmark.amqp;

import org.jspecify.annotations.NullMarked;
