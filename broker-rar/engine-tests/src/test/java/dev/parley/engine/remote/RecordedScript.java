package dev.parley.engine.remote;

import static dev.parley.engine.remote.ScriptedBroker.Role.BANK;
import static dev.parley.engine.remote.ScriptedBroker.Role.SHOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.remote.ScriptedBroker.Role;
import java.util.List;
import java.util.function.Consumer;

/** What the applications did while {@code protocol/version-1.txt.gz} was recorded. So it must not change. */
final class RecordedScript {
    private static final String LARGE = "0123456789".repeat(15_000);

    record Step(Role actor, Consumer<ScriptedBroker> action) {}

    static final List<Step> STEPS = List.of(
            // The dialogs that are open in the stores, each with a message unacknowledged.
            new Step(SHOP, ScriptedBroker::connect),
            new Step(BANK, ScriptedBroker::connect),
            receives(BANK, SHOP, "out 2"),
            sends(BANK, SHOP, "back 2"),
            receives(SHOP, SHOP, "back 1", "back 2"),
            sends(SHOP, SHOP, "out 3"),
            ends(SHOP, SHOP),
            receives(BANK, SHOP, "out 3", "END_DIALOG"),
            ends(BANK, SHOP),
            receives(SHOP, BANK, "in 1", "in 2"),
            sends(SHOP, BANK, "reply"),
            ends(SHOP, BANK),
            receives(BANK, BANK, "reply", "END_DIALOG"),
            ends(BANK, BANK),
            // A secured dialog that its target fails.
            new Step(SHOP, shop -> shop.begin(1, "DEFAULT").send("DEFAULT", "secret")),
            receives(BANK, SHOP, "secret"),
            new Step(BANK, bank -> bank.dialog(SHOP).endWithError(5, "No")),
            receives(SHOP, SHOP, "ERROR 5"),
            ends(SHOP, SHOP),
            // A dialog in clear, with fragments both ways, that its initiator fails.
            new Step(BANK, bank -> bank.begin(2, "DEFAULT").send("DEFAULT", LARGE)),
            receives(SHOP, BANK, LARGE),
            sends(SHOP, BANK, LARGE),
            receives(BANK, BANK, LARGE),
            new Step(BANK, bank -> bank.dialog(BANK).endWithError(6, "No")),
            receives(SHOP, BANK, "ERROR 6"),
            ends(SHOP, BANK),
            // A dialog that is refused, as the bank lacks its contract.
            new Step(SHOP, shop -> shop.begin(3, "Pay").send("Amount", "<amount>1</amount>")),
            receives(SHOP, SHOP, "ERROR -8425"),
            ends(SHOP, SHOP));

    private RecordedScript() {}

    private static Step sends(Role actor, Role initiator, String text) {
        return new Step(actor, broker -> broker.dialog(initiator).send("DEFAULT", text));
    }

    private static Step receives(Role actor, Role initiator, String... texts) {
        return new Step(actor, broker -> assertThat(broker.receive(initiator)).containsExactly(texts));
    }

    private static Step ends(Role actor, Role initiator) {
        return new Step(actor, broker -> broker.dialog(initiator).end());
    }
}
