/** How the other modules open, migrate and copy a store without naming its classes. Each store's module implements a provider. */
@NullMarked
package dev.parley.engine.provider;

import org.jspecify.annotations.NullMarked;
