/** An application whose bean listens to a queue that another deployment defines. */
package dev.parley.it.artemis.returns;
