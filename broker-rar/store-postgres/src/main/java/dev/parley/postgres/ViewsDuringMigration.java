package dev.parley.postgres;

import dev.parley.engine.model.MessageBox;
import dev.parley.engine.model.Note;
import dev.parley.engine.model.StoredDialog;
import dev.parley.engine.store.Budget;
import dev.parley.engine.store.StoreStatistics;
import dev.parley.engine.store.StoreViews;
import dev.parley.postgres.schema.MigrationWait;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Until the migration is done only the forced outcomes can be read, which XA recovery needs. */
record ViewsDuringMigration(StoreViews views, MigrationWait migration) implements StoreViews {

    @Override
    public StoreStatistics statistics() {
        return migrated().statistics();
    }

    @Override
    public List<StoredDialog> dialogs(Filter filter, UUID after, int limit) {
        return migrated().dialogs(filter, after, limit);
    }

    @Override
    public List<Placed> messages(Filter filter, Set<MessageBox> boxes, Place after, Budget budget, boolean bodies) {
        return migrated().messages(filter, boxes, after, budget, bodies);
    }

    @Override
    public List<Group> groups(@Nullable UUID after, int limit) {
        return migrated().groups(after, limit);
    }

    @Override
    public List<Note> notes(Note.Kind kind, @Nullable UUID after, Budget budget) {
        return (kind == Note.Kind.FORCED ? views : migrated()).notes(kind, after, budget);
    }

    private StoreViews migrated() {
        migration.requireDone();
        return views;
    }
}
