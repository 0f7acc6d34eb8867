package dev.parley.postgres.statement;

import dev.parley.DialogState;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.model.PlainMessage;
import dev.parley.engine.model.Rank;
import dev.parley.engine.model.StoredDialog;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.UUID;

/** Reads the rows that Parley's functions return. */
public final class Rows {

    private Rows() {}

    public static UUID uuid(ResultSet row, String column) throws SQLException {
        return row.getObject(column, UUID.class);
    }

    public static StoredDialog dialog(ResultSet row) throws SQLException {
        if (row.getString("state") == null) {
            return new StoredDialog(
                    new PlainMessage(
                            uuid(row, "handle"),
                            uuid(row, "group_id"),
                            row.getInt("service"),
                            row.getString("far_service"),
                            row.getInt("priority"),
                            row.getLong("timer_at"),
                            row.getLong("expires_at"),
                            row.getLong("reviewed_for")),
                    row.getBoolean("parked"));
        }

        ConversationEndpoint.Terms terms = new ConversationEndpoint.Terms(
                uuid(row, "handle"),
                uuid(row, "far_handle"),
                uuid(row, "conversation"),
                row.getBoolean("initiator"),
                row.getInt("service"),
                row.getString("far_service"),
                row.getString("far_broker"),
                row.getInt("contract"),
                row.getInt("priority"),
                row.getLong("expires_at"),
                row.getBoolean("encryption"));
        ConversationEndpoint endpoint = new ConversationEndpoint(
                terms,
                uuid(row, "group_id"),
                DialogState.valueOf(row.getString("state")),
                new ConversationEndpoint.Counters(
                        row.getLong("next_send"), row.getLong("next_delivery"), row.getLong("next_receive")),
                new ConversationEndpoint.Schedule(
                        row.getLong("timer_at"),
                        row.getLong("due_at"),
                        row.getLong("blocked_at"),
                        row.getLong("reviewed_for")));
        Integer peer = row.getObject("peer", Integer.class);
        String closing = row.getString("closing");
        return new StoredDialog(
                endpoint,
                peer == null ? null : new StoredDialog.Peer(peer < 0 ? ~peer : peer, peer < 0),
                closing == null ? null : MessageKind.valueOf(closing),
                row.getBoolean("parked"));
    }

    /** For a query that gives no body. {@link Bodies} reads the others. */
    public static Message message(ResultSet row) throws SQLException {
        return message(row, new Content(new byte[0], row.getBytes("envelope")));
    }

    static Message message(ResultSet row, Content content) throws SQLException {
        return new Message(
                row.getLong("sequence"),
                new Message.Label(
                        MessageKind.valueOf(row.getString("kind")),
                        row.getString("type"),
                        Validation.valueOf(row.getString("validation"))),
                content,
                row.getLong("enqueued_at"),
                Rank.ofKey(row.getLong("rank")).arrival(),
                new Message.Failures(row.getInt("failures"), row.getLong("failed_at"), row.getString("failure")),
                new Message.Deliveries(row.getInt("deliveries"), row.getLong("mark")));
    }
}
