package dev.parley.runtime.session;

import dev.parley.GroupState;
import dev.parley.engine.error.ArgumentChecks;
import java.util.Optional;
import java.util.UUID;

/** A group's state as its session sees it. */
record SessionGroupState(AbstractSession session, UUID group) implements GroupState {

    @Override
    public Optional<byte[]> bytes() {
        return session.run(statements -> statements.groupState(group));
    }

    @Override
    public void set(byte[] value) {
        byte[] given = ArgumentChecks.given(value, "group's state");
        session.perform(statements -> statements.setGroupState(group, given));
    }

    @Override
    public void clear() {
        session.perform(statements -> statements.setGroupState(group, null));
    }
}
