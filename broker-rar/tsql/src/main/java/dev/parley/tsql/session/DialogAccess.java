package dev.parley.tsql.session;

import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.message.Received;
import dev.parley.engine.request.Selection;
import dev.parley.engine.transaction.Statements;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Which dialogs a session's statements reach. A script reaches all, and a procedure only those that its script began. */
public interface DialogAccess {
    DialogAccess ALL = new DialogAccess() {
        @Override
        public List<Received> receive(Statements statements, Selection selection) {
            return statements.receive(selection);
        }

        @Override
        public Optional<UUID> nextGroup(Statements statements, QualifiedName queue) {
            return statements.nextGroup(queue);
        }

        @Override
        public UUID require(UUID handle) {
            return handle;
        }
    };

    List<Received> receive(Statements statements, Selection selection);

    Optional<UUID> nextGroup(Statements statements, QualifiedName queue);

    /** Returns the handle, or throws if a statement may not change its dialog. */
    UUID require(UUID handle);
}
