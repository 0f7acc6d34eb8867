/** The running broker in the management model: its queues, its health, its diagnosis and its repairs. */
@NullMarked
package dev.parley.wildfly.extension.operations;

import org.jspecify.annotations.NullMarked;
