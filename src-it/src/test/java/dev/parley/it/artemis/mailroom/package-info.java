/** A WAR of plain servlets, with no EJB and no CDI. It uses the destinations of the server's configuration. */
package dev.parley.it.artemis.mailroom;
