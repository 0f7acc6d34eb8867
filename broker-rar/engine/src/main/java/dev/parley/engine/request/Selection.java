package dev.parley.engine.request;

import dev.parley.engine.catalog.name.QualifiedName;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of RECEIVE. At most one of {@code dialog} and {@code group} may be given.
 *
 * @param polling whether the caller waits and asks again, so that a locked group need not be waited for here
 */
public record Selection(
        QualifiedName queue,
        @Nullable UUID dialog,
        @Nullable UUID group,
        int top,
        boolean polling) {}
