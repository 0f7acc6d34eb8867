/** Internal. The port that connects brokers. A network carries packets between neighbours, and knows no dialog rule. */
@NullMarked
package dev.parley.engine.link;

import org.jspecify.annotations.NullMarked;
