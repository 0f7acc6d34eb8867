/** Starts the metrics, the HTTP API and the command socket beside a broker. The runtime finds this module here. */
@NullMarked
package dev.parley.admin.plugin;

import org.jspecify.annotations.NullMarked;
