package dev.parley.engine.removal;

import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.table.Tables;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The ids of the messages that one transaction sets aside. Each is above all that are stored, even if the clock has gone
 * back, because a replay takes the skipped messages in the order of their ids.
 */
public final class SetAsideIds {

    private final StoreTransaction store;
    private final Supplier<UUID> ids;
    private @Nullable UUID last;

    public SetAsideIds(StoreTransaction store, Supplier<UUID> ids) {
        this.store = store;
        this.ids = ids;
    }

    public UUID next() {
        UUID before = last != null ? last : store.lastId(Tables.SET_ASIDE).orElse(StoreViews.FIRST);
        UUID fresh = ids.get();
        last = Long.compareUnsigned(fresh.getMostSignificantBits(), before.getMostSignificantBits()) > 0
                ? fresh
                : new UUID(before.getMostSignificantBits() + 1, fresh.getLeastSignificantBits());
        return last;
    }
}
