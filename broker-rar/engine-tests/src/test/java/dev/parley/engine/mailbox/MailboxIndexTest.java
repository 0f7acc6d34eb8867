package dev.parley.engine.mailbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class MailboxIndexTest {

    private static final List<UUID> NODES = List.of(new UUID(0, 1), new UUID(0, 2));

    private final Random random = new Random(1);
    private final Map<String, Mailbox> model = new HashMap<>();

    @Test
    void agreesWithAPlainMapAfterRandomChangesAndLeavesEarlierVersionsAlone() {
        MailboxIndex index = MailboxIndex.EMPTY;
        for (int step = 0; step < 600; step++) {
            MailboxIndex before = index;
            List<Mailbox> allBefore = where(any -> true);
            MailboxDraft draft = new MailboxDraft(before);
            for (int change = 0; change < 3; change++) {
                String name = "n" + random.nextInt(200);
                int unusedId = Mailbox.FIRST_ID + random.nextInt(1000) * 2000 + step * 3 + change;
                draft.set(name, model.compute(name, (same, old) -> changed(name, old, unusedId)));
                assertThat(draft.find(name).orElse(null)).isEqualTo(model.get(name));
            }

            index = before.after(draft.changes());

            assertThat(before.all()).isEqualTo(allBefore);
            assertThat(index.all()).isEqualTo(where(any -> true));
            assertThat(index.subscriptionsTo("t1")).isEqualTo(where(one -> "t1".equals(one.topic())));
            assertThat(index.heldBy(NODES.get(0)))
                    .isEqualTo(where(one -> one.holders().contains(NODES.get(0))))
                    .hasSize(index.countHeldBy(NODES.get(0)));
            assertThat(Set.copyOf(index.withNamePrefix("n12")))
                    .isEqualTo(Set.copyOf(where(one -> one.name().startsWith("n12"))));
        }
    }

    private Mailbox changed(String name, Mailbox old, int unusedId) {
        Set<UUID> holders = NODES.stream().filter(any -> random.nextBoolean()).collect(Collectors.toSet());
        return switch (random.nextInt(3)) {
            case 0 -> null;
            case 1 -> old == null ? null : old.withHolders(holders);
            default ->
                new Mailbox(
                        unusedId,
                        name,
                        new Mailbox.Subscription("t" + random.nextInt(3), "", "", true),
                        true,
                        holders,
                        null);
        };
    }

    private List<Mailbox> where(Predicate<Mailbox> wanted) {
        return model.values().stream()
                .filter(wanted)
                .sorted(Comparator.comparingInt(Mailbox::id))
                .toList();
    }
}
