/** CREATE, ALTER and DROP of message types, contracts, queues, services, priorities and notifications. */
@NullMarked
package dev.parley.tsql.definition;

import org.jspecify.annotations.NullMarked;
