/** A WAR in today's style: REST, CDI, an injected JMSContext, and resources that are defined by annotations. */
package dev.parley.it.artemis.orders;
