package dev.parley.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.postgres.connection.Faults;
import dev.parley.postgres.connection.Sql;
import dev.parley.postgres.script.Schema;
import dev.parley.testing.PostgresServer;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class FullHeapTest {

    @Test
    void aConnectionIsNotUsedAgainAfterTheHeapRanOutInTheMiddleOfAStatement() throws SQLException {
        try (Connection real =
                DriverManager.getConnection(PostgresServer.common().url(), PostgresServer.USER, null)) {
            Sql sql = new Sql(failingWhileSending(real), new Schema("parley"));

            assertThatThrownBy(() -> sql.run("SELECT ?")).isInstanceOf(OutOfMemoryError.class);

            assertThat(real.isClosed()).isTrue();
        }
    }

    @Test
    void theDriversErrorNamesTheHeap() {
        SQLException wrapped =
                new SQLException("Ran out of memory retrieving query results.", "53200", new OutOfMemoryError());

        assertThat(new Faults("the store").translate(wrapped)).hasMessageContaining("-Xmx");
    }

    /** Each statement gets a parameter whose bytes fail when the driver has begun to send it. */
    private static Connection failingWhileSending(Connection real) {
        InputStream failing = new InputStream() {
            @Override
            public int read() {
                throw new OutOfMemoryError();
            }

            @Override
            public int read(byte[] bytes, int offset, int length) {
                return read();
            }
        };
        return (Connection) Proxy.newProxyInstance(
                Connection.class.getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(real, arguments);
                    if (result instanceof PreparedStatement statement) {
                        statement.setBinaryStream(1, failing, 100);
                    }
                    return result;
                });
    }
}
