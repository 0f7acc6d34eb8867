/** Jakarta Messaging on a Parley broker. This package is the API; those below it are internal. */
@NullMarked
package dev.parley.jms;

import org.jspecify.annotations.NullMarked;
