/** Boots the servers, and deploys a listener on Parley or on Artemis. */
@NullMarked
package dev.parley.it.benchmark.deployment;

import org.jspecify.annotations.NullMarked;
