/** Presents queues and the system views, such as sys.conversation_endpoints, as tables. */
@NullMarked
package dev.parley.tsql.views;

import org.jspecify.annotations.NullMarked;
