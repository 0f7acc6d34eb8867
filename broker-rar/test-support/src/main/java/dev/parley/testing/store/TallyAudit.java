package dev.parley.testing.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.mailbox.Mailbox;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Volume;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreViews;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;

/** Compares a store's tallies with its messages, while nothing commits. */
public final class TallyAudit {

    private record Key(int service, MessageBox box) {}

    private TallyAudit() {}

    public static void assertExact(StoreViews views) {
        Map<Key, Volume> stored = new HashMap<>();
        for (StoreViews.Placed placed : views.messages(
                StoreViews.Filter.ALL,
                EnumSet.allOf(MessageBox.class),
                StoreViews.Place.START,
                Budget.of(Integer.MAX_VALUE),
                false)) {
            int service = Math.min(placed.dialog().endpoint().terms().service(), Mailbox.FIRST_ID);
            long bytes = placed.size() + placed.message().content().envelope().length;
            stored.merge(new Key(service, placed.box()), new Volume(1, bytes), Volume::plus);
        }
        Map<Key, Volume> counted = new HashMap<>();
        for (StoreStatistics.Messages tally : views.statistics().messages()) {
            counted.merge(
                    new Key(tally.service(), tally.box()), new Volume(tally.count(), tally.bytes()), Volume::plus);
        }
        counted.values().removeIf(Volume.NONE::equals);
        assertThat(counted).as("the tallies").isEqualTo(stored);
    }
}
