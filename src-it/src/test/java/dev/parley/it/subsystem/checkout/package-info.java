/** A WAR that names nothing of Parley's but its definitions, and whose beans fail until they are told to work. */
package dev.parley.it.subsystem.checkout;
