/** An application that uses Parley on a server whose default provider is Artemis. */
package dev.parley.it.artemis.beside;
