/** Internal. Message bodies as text and as XML, read by the JDK's own parsers, which never fetch anything. */
@NullMarked
package dev.parley.engine.xml;

import org.jspecify.annotations.NullMarked;
