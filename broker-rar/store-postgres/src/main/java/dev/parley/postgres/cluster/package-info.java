/** How the nodes of one broker know of each other, and wake each other. */
@NullMarked
package dev.parley.postgres.cluster;

import org.jspecify.annotations.NullMarked;
