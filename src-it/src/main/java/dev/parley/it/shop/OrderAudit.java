package dev.parley.it.shop;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checks the shop's tables for orders that were lost, left half done, or handled twice. */
final class OrderAudit {
    /** Each query selects what is wrong, in words. */
    private static final List<String> CHECKS = List.of(
            "select 'Transaction ' || transaction_name || ' is in doubt' from information_schema.in_doubt",
            "select 'Order ' || id || ' is still ' || status from orders where status not in ('CONFIRMED', 'REJECTED')",
            onceEach("reservation", "released"),
            onceEach("payment", "refunded"),
            withoutOrder("reservation"),
            withoutOrder("payment"),
            """
            select 'Order ' || o.id || ' was charged $' || amount || ' instead of $' || (price * quantity)
            from orders o join payment on orderId = o.id join product p on p.sku = o.sku
            where amount <> price * quantity""",
            """
            select 'The stock of ' || p.sku || ' does not add up'
            from product p join (values ('LAMP', 5), ('PIANO', 1)) opening(sku, stock) on opening.sku = p.sku
            where opening.stock <> p.stock
                + (select coalesce(sum(quantity), 0) from reservation r where r.sku = p.sku and not released)""");

    private static final String TOTALS = """
            select count(*) || ' orders ' || status from orders group by status
            union all select count(*) || ' reservations, ' || count(nullif(released, false)) || ' released' from reservation
            union all select count(*) || ' payments, ' || count(nullif(refunded, false)) || ' refunded' from payment""";

    private final Connection database;

    OrderAudit(Connection database) {
        this.database = database;
    }

    /** What is wrong, given the ids of the orders that the shop has said it accepted. */
    List<String> faults(List<String> accepted) throws SQLException {
        Set<String> stored = new HashSet<>(select("select id from orders"));
        List<String> faults = new ArrayList<>();
        accepted.stream().filter(id -> !stored.contains(id)).forEach(id -> faults.add("Order " + id + " is lost"));
        for (String check : CHECKS) {
            faults.addAll(select(check));
        }
        return faults;
    }

    List<String> totals() throws SQLException {
        return select(TOTALS);
    }

    /** A confirmed order has one row, which stands. A rejected order has at most one, which was undone. */
    private static String onceEach(String table, String undone) {
        return """
                select status || ' order ' || id || ' has ' || made || ' %1$s(s), ' || standing || ' standing'
                from (select id, status, count(dialog) made, count(nullif(%2$s, true)) standing
                      from orders left join %1$s on orderId = id group by id, status)
                where made > 1 or (status = 'CONFIRMED' and standing <> 1) or (status = 'REJECTED' and standing <> 0)
                """.formatted(table, undone);
    }

    private static String withoutOrder(String table) {
        return "select 'A %1$s belongs to no order: ' || orderId from %1$s where orderId not in (select id from orders)"
                .formatted(table);
    }

    private List<String> select(String query) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }
}
