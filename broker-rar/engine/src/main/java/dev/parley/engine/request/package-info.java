/** What callers ask for: the clauses of BEGIN DIALOG, SEND, RECEIVE and END. */
@NullMarked
package dev.parley.engine.request;

import org.jspecify.annotations.NullMarked;
