package dev.parley.engine.request;

import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The clauses of BEGIN DIALOG. At most one of {@code relatedDialog} and {@code group} may be given. */
public record NewDialog(
        @Nullable String from,
        @Nullable String to,
        @Nullable String toBroker,
        String contract,
        @Nullable UUID relatedDialog,
        @Nullable UUID group,
        @Nullable Duration lifetime,
        boolean encryption) {}
