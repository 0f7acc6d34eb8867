package dev.parley.it.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderAuditTest {
    private static final String ORDER = "00000000-0000-0000-0000-000000000001";

    private Connection database;

    @BeforeEach
    void sellALamp() throws SQLException {
        database = DriverManager.getConnection("jdbc:h2:mem:");
        execute("""
                runscript from '../broker-ejb-sample/src/main/resources/META-INF/tables.sql';
                insert into orders values ('%1$s', 'LAMP', 1, 'CONFIRMED', null, uuid(), uuid());
                insert into reservation values (uuid(), '%1$s', 'LAMP', 1, false);
                insert into payment values (uuid(), '%1$s', 40, false);
                update product set stock = 4 where sku = 'LAMP'""".formatted(ORDER));
    }

    @AfterEach
    void close() throws SQLException {
        database.close();
    }

    @Test
    void anOrderHandledOnceIsNoFault() throws SQLException {
        assertThat(new OrderAudit(database).faults(List.of(ORDER))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            delete from orders                                                  | is lost
            delete from orders                                                  | payment belongs to no order
            update orders set status = 'CHARGING'                               | is still CHARGING
            update orders set status = 'REJECTED'                               | 1 reservation(s), 1 standing
            delete from payment                                                 | 0 payment(s)
            update payment set refunded = true                                  | 1 payment(s), 0 standing
            insert into payment select uuid(), orderId, 40, false from payment  | 2 payment(s)
            update payment set amount = 80                                      | $80 instead of $40
            update product set stock = 3 where sku = 'LAMP'                     | stock of LAMP
            """)
    void damageIsFound(String damage, String fault) throws SQLException {
        execute(damage);

        assertThat(new OrderAudit(database).faults(List.of(ORDER))).anyMatch(found -> found.contains(fault));
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = database.createStatement()) {
            statement.execute(sql);
        }
    }
}
