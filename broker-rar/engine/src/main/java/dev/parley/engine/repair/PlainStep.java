package dev.parley.engine.repair;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.dialog.HeldDialog;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Removal;
import dev.parley.engine.removal.Addressee;
import dev.parley.engine.store.StoreTransaction;
import dev.parley.engine.store.StoreViews;
import dev.parley.engine.transaction.Statements;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Takes a plain message out of its queue.
 *
 * @param target null to destroy it
 */
record PlainStep(
        StoreViews.Placed listed, Addressee from, @Nullable MoveTarget target) implements RepairStep {

    @Override
    public String service() {
        return target == null ? from.facts().service() : target.service().name();
    }

    @Override
    public @Nullable String group() {
        return OneWay.groupOf(from, listed.message());
    }

    @Override
    public Optional<Outcome.Left> obstacle(StoreTransaction store, Catalog catalog) {
        return target == null
                ? Optional.empty()
                : target.refusal(catalog, listed.message().label().type());
    }

    @Override
    public Outcome apply(Statements statements) {
        HeldMessages held = new HeldMessages(statements.unit());
        UUID handle = from.facts().handle();
        return Outcome.lock(statements.unit(), List.of(handle))
                .or(() -> held.open(handle).map(message -> take(statements, held, message)))
                .orElse(Outcome.GONE);
    }

    private Outcome take(Statements statements, HeldMessages held, HeldDialog message) {
        if (target == null) {
            held.takePlain(message, Removal.OPERATOR);
            return Outcome.DONE;
        }
        PlainMessage plain = requireNonNull(requireNonNull(message.stored()).plain());
        Message stored = held.read(message, 0);
        target.post(
                statements.sender(),
                from,
                stored,
                plain.box() == MessageBox.DELAYED ? plain.deliverAt() : 0,
                plain.expiresAt());
        held.takePlain(message, Removal.MOVED);
        return new Outcome.Done(stored.content().size());
    }
}
