package dev.parley.engine.table;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** All the tables of {@link Row}s. A change here is a change of the stored format, and needs a migration in both stores. */
public final class Tables {

    public static final Table<GroupStateRow> GROUP_STATE = new Table<>("group_state", GroupStateRow.class);
    public static final Table<NotificationStateRow> NOTIFICATION_STATE =
            new Table<>("notification_state", NotificationStateRow.class);
    public static final Table<ParkedGroupRow> PARKED_GROUP = new Table<>("parked_group", ParkedGroupRow.class);
    public static final Table<SetAsideRow> SET_ASIDE = new Table<>("set_aside", SetAsideRow.class);
    public static final Table<ClosingEndpointRow> CLOSING_ENDPOINT =
            new Table<>("closing_endpoint", ClosingEndpointRow.class);
    public static final Table<RemoteEndpointRow> REMOTE_ENDPOINT =
            new Table<>("remote_endpoint", RemoteEndpointRow.class);
    public static final Table<CloseMarkerRow> CLOSE_MARKER = new Table<>("close_marker", CloseMarkerRow.class);
    public static final Table<DeliveryAttemptRow> DELIVERY_ATTEMPT =
            new Table<>("delivery_attempt", DeliveryAttemptRow.class);
    public static final Table<RunningNodeRow> RUNNING_NODE = new Table<>("running_node", RunningNodeRow.class);
    public static final Table<UncleanStopRow> UNCLEAN_STOP = new Table<>("unclean_stop", UncleanStopRow.class);
    public static final Table<ForcedBranchRow> FORCED_BRANCH = new Table<>("forced_branch", ForcedBranchRow.class);
    public static final Table<QueueReaderRow> QUEUE_READER = new Table<>("queue_reader", QueueReaderRow.class);
    public static final Table<LeaseRow> LEASE = new Table<>("broker_lease", LeaseRow.class);
    public static final Table<MailboxRow> MAILBOX = new Table<>("mailbox", MailboxRow.class);
    public static final Table<MailboxHolderRow> MAILBOX_HOLDER = new Table<>("mailbox_holder", MailboxHolderRow.class);
    public static final Table<LapsedMailboxRow> LAPSED_MAILBOX = new Table<>("lapsed_mailbox", LapsedMailboxRow.class);

    public static final Table<OutboxReceiptRow> OUTBOX_RECEIPT = new Table<>("outbox_receipt", OutboxReceiptRow.class);

    public static final Table<DeduplicationKeyRow> DEDUPLICATION_KEY =
            new Table<>("deduplication_key", DeduplicationKeyRow.class);
    public static final Table<ContestedPostRow> CONTESTED_POST = new Table<>("contested_post", ContestedPostRow.class);
    public static final Table<AwaitedReplyRow> AWAITED_REPLY = new Table<>("awaited_reply", AwaitedReplyRow.class);

    public static final Table<RepairLogRow> REPAIR_LOG = new Table<>("repair_log", RepairLogRow.class);

    public static final List<Table<?>> ALL = List.of(
            GROUP_STATE,
            NOTIFICATION_STATE,
            PARKED_GROUP,
            SET_ASIDE,
            CLOSING_ENDPOINT,
            REMOTE_ENDPOINT,
            CLOSE_MARKER,
            DELIVERY_ATTEMPT,
            RUNNING_NODE,
            UNCLEAN_STOP,
            FORCED_BRANCH,
            QUEUE_READER,
            LEASE,
            MAILBOX,
            MAILBOX_HOLDER,
            LAPSED_MAILBOX,
            OUTBOX_RECEIPT,
            DEDUPLICATION_KEY,
            CONTESTED_POST,
            AWAITED_REPLY,
            REPAIR_LOG);

    /** The tables whose id is a conversation group's. Only the group's holder writes such a row, and it goes with the group. */
    public static final List<Table<?>> OF_GROUPS = List.of(GROUP_STATE, NOTIFICATION_STATE, PARKED_GROUP);

    /**
     * The tables that each node keeps in memory. They must be read in this order, so that a lapsed mailbox is never
     * mistaken for a closed one.
     */
    public static final List<Table<?>> OF_MAILBOXES = List.of(MAILBOX, MAILBOX_HOLDER, LAPSED_MAILBOX);

    private static final Map<Class<?>, Table<?>> BY_TYPE =
            ALL.stream().collect(Collectors.toMap(Table::rowType, table -> table));

    private Tables() {}

    public static Table<?> of(Row row) {
        return requireNonNull(BY_TYPE.get(row.getClass()));
    }
}
