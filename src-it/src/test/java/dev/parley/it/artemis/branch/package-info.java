/** An application that is deployed twice, with definitions in each of its own namespaces. */
package dev.parley.it.artemis.branch;
