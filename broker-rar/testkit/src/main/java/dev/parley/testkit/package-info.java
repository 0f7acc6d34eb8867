/** JUnit 5 support for applications' own tests. */
@NullMarked
package dev.parley.testkit;

import org.jspecify.annotations.NullMarked;
