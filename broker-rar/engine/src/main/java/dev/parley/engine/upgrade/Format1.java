package dev.parley.engine.upgrade;

import dev.parley.BrokerException;
import dev.parley.MessageKind;
import dev.parley.Validation;
import dev.parley.admin.SetAsideReason;
import dev.parley.engine.catalog.object.EventNotification;
import dev.parley.engine.catalog.object.Priority;
import dev.parley.engine.link.WaitReason;
import dev.parley.engine.message.CharsetMigration;
import dev.parley.engine.message.DialogFacts;
import dev.parley.engine.model.Content;
import dev.parley.engine.model.ConversationEndpoint;
import dev.parley.engine.model.Message;
import dev.parley.engine.table.CloseMarkerRow;
import dev.parley.engine.table.ForcedBranchRow;
import dev.parley.engine.table.GroupStateRow;
import dev.parley.engine.table.NotificationStateRow;
import dev.parley.engine.table.ParkedGroupRow;
import dev.parley.engine.table.RemoteEndpointRow;
import dev.parley.engine.table.Row;
import dev.parley.engine.table.SetAsideRow;
import dev.parley.engine.table.Table;
import dev.parley.engine.table.Tables;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Reads what the first release stored, and gives the rows that the current format has for it. Bodies never change. */
public final class Format1 {

    /** How a {@link MigrationPlan} names this work. */
    public static final String STEP =
            "Convert the envelopes of the stored messages, and move notes and subscriptions into their tables. Bodies do not change.";

    /** In format 1, a remote endpoint's {@code blocked_at} was this plus the time of its next retry. */
    public static final long RETRY_KEYS = 1L << 62;

    /** In format 1, a {@code blocked_at} from here up meant that the remote endpoint was blocked. */
    private static final long BLOCKED_KEYS = ConversationEndpoint.NEVER - 11;

    /** The kinds of note that said which nodes were running. The nodes of format 1 have stopped, so they are not kept. */
    private static final Set<String> OF_RUNNING_NODES = Set.of("LEASE", "READERS");

    private Format1() {}

    /** The envelope that a message of format 1 has in the current format. */
    public static byte[] envelopeOf(Content stored) {
        return CharsetMigration.stamp(stored).envelope();
    }

    /** The table that takes the place of a note; empty if the note is not kept. */
    public static Optional<Table<?>> tableOf(String kind, UUID id) {
        if (OF_RUNNING_NODES.contains(kind)) {
            return Optional.empty();
        }
        return Optional.of(
                switch (kind) {
                    case "GROUP_STATE" ->
                        EventNotification.idOf(id).isPresent() ? Tables.NOTIFICATION_STATE : Tables.GROUP_STATE;
                    case "PARKED" -> Tables.PARKED_GROUP;
                    case "LINK" -> Tables.REMOTE_ENDPOINT;
                    case "SKIPPED" -> Tables.SET_ASIDE;
                    case "FORCED" -> Tables.FORCED_BRANCH;
                    default -> throw NoteFields.damaged("it has the unknown kind " + kind, null);
                });
    }

    /**
     * The row that takes the place of a note.
     *
     * @param blockedAt that column of the endpoint with the note's id; {@link ConversationEndpoint#NEVER} if there is none
     */
    public static Optional<Row> rowOf(String kind, UUID id, Content note, long blockedAt) {
        try {
            return tableOf(kind, id).map(table -> rowOf(table, id, note, blockedAt));
        } catch (BrokerException e) {
            throw new BrokerException(
                    e.errorNumber(),
                    "The %s note %s cannot be migrated, and nothing was changed. %s"
                            .formatted(kind, id, e.getMessage()),
                    e);
        }
    }

    public static ForcedBranchRow forcedBranch(UUID id, byte[] note) {
        NoteFields fields = new NoteFields(note);
        return new ForcedBranchRow(
                id,
                fields.next(Integer.class),
                fields.text(),
                fields.text(),
                fields.next(Integer.class),
                fields.optionalText(),
                fields.flag(),
                fields.number());
    }

    /** The reverse of {@link #forcedBranch}, for a branch that is forced while the migration waits for it. */
    public static byte[] noteOf(ForcedBranchRow row) {
        return NoteFields.encode(
                row.formatId(),
                row.globalId(),
                row.qualifier(),
                row.owner(),
                row.node(),
                row.committed(),
                row.forcedAt());
    }

    /**
     * The close marker for a Timer in a remote endpoint's queue. Format 1 used the Timer's type to say how the local
     * side had ended.
     */
    public static CloseMarkerRow closeMarker(UUID handle, String type) {
        return new CloseMarkerRow(
                handle, type.equals("CLEANUP") ? CloseMarkerRow.Kind.CLEANUP : CloseMarkerRow.Kind.END, null);
    }

    private static Row rowOf(Table<?> table, UUID id, Content note, long blockedAt) {
        NoteFields fields = new NoteFields(note.envelope());
        if (table == Tables.GROUP_STATE) {
            return new GroupStateRow(id, note.body());
        }
        if (table == Tables.NOTIFICATION_STATE) {
            return new NotificationStateRow(id, fields.id(), fields.number(), fields.number());
        }
        if (table == Tables.PARKED_GROUP) {
            return new ParkedGroupRow(
                    id, fields.text(), fields.id(), fields.number(), fields.text(), fields.number(), fields.text());
        }
        if (table == Tables.REMOTE_ENDPOINT) {
            return remoteEndpoint(id, fields, note.body(), blockedAt);
        }
        return table == Tables.SET_ASIDE ? setAside(id, fields, note.body()) : forcedBranch(id, note.envelope());
    }

    /** The digests start with the first message that is unacknowledged, as format 1 had none. */
    private static RemoteEndpointRow remoteEndpoint(UUID id, NoteFields fields, byte[] key, long blockedAt) {
        boolean blocked = blockedAt >= BLOCKED_KEYS && blockedAt != ConversationEndpoint.NEVER;
        return new RemoteEndpointRow(
                id,
                fields.next(Integer.class),
                fields.text(),
                fields.text(),
                fields.flag(),
                key,
                fields.optionalText(),
                fields.flag(),
                fields.flag(),
                fields.flag(),
                fields.next(Integer.class),
                fields.optionalText(),
                fields.number(),
                fields.next(Integer.class),
                0,
                null,
                0,
                null,
                false,
                false,
                null,
                null,
                null,
                blockedAt >= RETRY_KEYS && blockedAt < BLOCKED_KEYS ? blockedAt - RETRY_KEYS : null,
                blocked ? (int) (blockedAt - BLOCKED_KEYS) : null,
                blocked ? WaitReason.OTHER : null,
                fields.next(Integer.class),
                fields.optionalText(),
                null,
                fields.optionalText(),
                fields.optionalText());
    }

    /** Format 1 set only poison messages aside. */
    private static SetAsideRow setAside(UUID id, NoteFields fields, byte[] body) {
        DialogFacts facts =
                new DialogFacts(fields.id(), fields.id(), fields.flag(), fields.text(), fields.text(), fields.text());
        long sequence = fields.number();
        Message.Label label =
                new Message.Label(fields.constant(MessageKind.class), fields.text(), fields.constant(Validation.class));
        byte[] envelope = envelopeOf(new Content(body, fields.next(byte[].class)));
        long enqueuedAt = fields.number();
        Message.Failures failures = new Message.Failures((int) fields.number(), fields.number(), fields.text());
        String failure = failures.lastCause();
        return new SetAsideRow(
                id,
                facts.handle(),
                facts.conversation(),
                facts.initiator(),
                facts.service(),
                facts.farService(),
                facts.contract(),
                null,
                Priority.DEFAULT_LEVEL,
                sequence,
                label.kind(),
                label.type(),
                label.validation(),
                enqueuedAt,
                failures.count(),
                failures.lastAt(),
                fields.number(),
                SetAsideReason.POISON,
                failures.rootCause(),
                "".equals(failure) ? null : failure,
                envelope,
                body);
    }
}
