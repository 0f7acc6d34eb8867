/** Changes a stopped server's configuration so that Parley takes Artemis's place, and changes it back. */
@NullMarked
package dev.parley.wildfly.extension.install;

import org.jspecify.annotations.NullMarked;
