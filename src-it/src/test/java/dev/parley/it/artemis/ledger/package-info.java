/** A WAR that moves messages into an XA database, for a server that is killed meanwhile. */
package dev.parley.it.artemis.ledger;
