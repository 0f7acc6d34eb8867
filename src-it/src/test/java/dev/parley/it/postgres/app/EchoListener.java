package dev.parley.it.postgres.app;

import dev.parley.Delivery;
import dev.parley.Dialog;
import dev.parley.DialogListener;
import dev.parley.ReceivedMessage;
import jakarta.annotation.Resource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import javax.sql.DataSource;

/**
 * Serves both sides of dialogs that keep a few numbered messages in flight until {@code stop_signal} has a row. The target returns each
 * number, and the initiator answers with the next one that is due. Every message leaves a row.
 */
public abstract class EchoListener implements DialogListener {
    public static final int IN_FLIGHT = 4;
    public static final String TABLES = """
            CREATE TABLE stop_signal ();
            CREATE TABLE handled (conversation uuid, initiator boolean, group_id uuid, contract text, number int,
                attempt int, node text, listener text, began timestamptz, ended timestamptz, answered boolean)""";

    // The pause makes deliveries long enough to overlap, and to be caught in the middle.
    private static final String INSERT = """
            INSERT INTO handled SELECT ?, ?, ?, ?, ?, ?, ?, ?, ?, clock_timestamp(), ? OR NOT EXISTS (SELECT FROM stop_signal)
            FROM pg_sleep(0.02) RETURNING answered""";

    @Resource(lookup = "java:/ShopDS")
    DataSource shop;

    @Override
    public void onDelivery(Delivery delivery) {
        for (ReceivedMessage message : delivery.messages()) {
            Dialog dialog = message.dialog();
            int number = Integer.parseInt(message.text());
            if (record(message, number)) {
                dialog.send("DEFAULT", String.valueOf(dialog.isInitiator() ? number + IN_FLIGHT : number));
            }
        }
    }

    private boolean record(ReceivedMessage message, int number) {
        Dialog dialog = message.dialog();
        Object[] values = {
            dialog.conversationId(),
            dialog.isInitiator(),
            dialog.groupId(),
            dialog.contract(),
            number,
            message.attempt(),
            System.getProperty("jboss.node.name"),
            getClass().getSimpleName(),
            OffsetDateTime.now(ZoneOffset.UTC),
            !dialog.isInitiator()
        };
        try (Connection connection = shop.getConnection();
                PreparedStatement insert = connection.prepareStatement(INSERT)) {
            for (int index = 0; index < values.length; index++) {
                insert.setObject(index + 1, values[index]);
            }
            try (ResultSet row = insert.executeQuery()) {
                return row.next() && row.getBoolean(1);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
