/** An EAR in the classic style: the JMS 1.1 API, deployment descriptors, and Artemis's activation properties. */
package dev.parley.it.artemis.billing;
