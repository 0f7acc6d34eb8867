package dev.parley.engine.table;

import java.util.UUID;

/**
 * A row of a {@link Table}. Each is a Java record whose first component is the key.
 *
 * <p>The names, types and order of the components are a stored format, and so are the names of their enum constants.
 * Times are milliseconds since the epoch.
 */
public interface Row {

    UUID id();
}
