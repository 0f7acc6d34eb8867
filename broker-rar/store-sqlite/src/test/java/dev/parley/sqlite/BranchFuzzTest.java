package dev.parley.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.engine.store.BranchId;
import dev.parley.sqlite.statement.BranchWork;
import dev.parley.sqlite.statement.Write;
import dev.parley.testing.FuzzTarget;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.UUID;

class BranchFuzzTest extends FuzzTarget {

    private static final BranchId BRANCH = new BranchId(1, "0a", "01");

    @Override
    protected List<byte[]> seeds() {
        UUID id = new UUID(1, 2);
        List<Write> writes = List.of(
                Write.Step.PUT_MESSAGE.with(
                        id, 0, 7L, "APPLICATION", "Order", "NONE", 9L, 2, null, new byte[0], new byte[] {1, 2}),
                Write.Step.DELETE_ROW.with("parked_group", id));
        return List.of(new BranchWork(Set.of(id), writes).encode());
    }

    @Override
    protected boolean accepts(byte[] input) throws SQLException {
        BranchWork work;
        try {
            work = BranchWork.decode(BRANCH, input);
        } catch (SQLException refusal) {
            assertThat(refusal.getMessage()).contains(BRANCH + " is damaged");
            return false;
        }
        BranchWork copy = BranchWork.decode(BRANCH, work.encode());
        assertThat(copy.groups()).isEqualTo(work.groups());
        assertThat(new BranchWork(Set.of(), copy.writes()).encode())
                .isEqualTo(new BranchWork(Set.of(), work.writes()).encode());
        return true;
    }
}
