package dev.parley.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PostgresServerTest {

    @Test
    void keepsCommittedAndPreparedWorkThroughAKill() {
        try (PostgresServer postgres = new PostgresServer()) {
            postgres.execute("CREATE TABLE note (text text); INSERT INTO note VALUES ('committed')");
            postgres.execute("BEGIN; INSERT INTO note VALUES ('prepared'); PREPARE TRANSACTION 'open'");

            postgres.kill();
            assertThatThrownBy(postgres::connect).isInstanceOf(SQLException.class);
            postgres.start();

            assertThat(postgres.query("SELECT text FROM note")).containsExactly("committed");
            assertThat(postgres.query("SELECT gid FROM pg_prepared_xacts")).containsExactly("open");
        }
    }
}
