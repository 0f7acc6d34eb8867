package dev.parley.ops.http;

import dev.parley.admin.ActivatedTask;
import dev.parley.admin.BranchInfo;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.ForwardedMessage;
import dev.parley.admin.LockHolder;
import dev.parley.admin.QueueMonitor;
import java.util.Map;

/** The views of the work in progress. */
final class WorkViews {

    private static final Table<QueueMonitor> MONITORS = Table.of("queue", QueueMonitor::queue)
            .and("state", QueueMonitor::state)
            .and("tasksWaiting", QueueMonitor::tasksWaiting)
            .and("lastActivatedAt", QueueMonitor::lastActivatedAt)
            .and("lastEmptyAt", QueueMonitor::lastEmptyAt);

    private static final Table<ActivatedTask> READERS = Table.of("queue", ActivatedTask::queue)
            .and("id", ActivatedTask::id)
            .and("listener", ActivatedTask::listener)
            .and("user", ActivatedTask::user)
            .and("startedAt", ActivatedTask::startedAt);

    private static final Table<ConnectionInfo> CONNECTIONS = Table.of("address", ConnectionInfo::address)
            .and("state", ConnectionInfo::state)
            .and("accepted", ConnectionInfo::isAccepted)
            .and("principal", ConnectionInfo::principal)
            .and("cipher", ConnectionInfo::cipher)
            .and("connectedAt", ConnectionInfo::connectedAt)
            .and("lastActivityAt", ConnectionInfo::lastActivityAt)
            .and("bytesSent", ConnectionInfo::bytesSent)
            .and("bytesReceived", ConnectionInfo::bytesReceived)
            .and("sendBacklog", ConnectionInfo::sendBacklog)
            .and("failure", ConnectionInfo::failure);

    private static final Table<ForwardedMessage> FORWARDED = Table.of("conversation", ForwardedMessage::conversationId)
            .and("fromService", ForwardedMessage::fromService)
            .and("toService", ForwardedMessage::toService)
            .and("nextAddress", ForwardedMessage::nextAddress)
            .and("sequence", ForwardedMessage::sequenceNumber)
            .and("hopsRemaining", ForwardedMessage::hopsRemaining)
            .and("ageMillis", ForwardedMessage::age);

    private static final Table<LockHolder> LOCK_HOLDERS = Table.of("holder", LockHolder::description)
            .and("since", LockHolder::since)
            .and("groups", LockHolder::groups)
            .and("waiters", LockHolder::waiters);

    private static final Table<BranchInfo> BRANCHES = Table.of("branch", BranchInfo::id)
            .and("state", BranchInfo::state)
            .and("since", BranchInfo::since)
            .and("node", BranchInfo::node);

    private WorkViews() {}

    static Map<String, View<?>> of(BrokerViews views) {
        return Map.of(
                "monitors", View.whole(MONITORS, views::queueMonitors),
                "readers", View.whole(READERS, views::activatedTasks),
                "lock-holders", View.whole(LOCK_HOLDERS, views::lockHolders),
                "branches", View.whole(BRANCHES, views::branches),
                "connections", View.whole(CONNECTIONS, views::connections),
                "forwarded-messages", View.whole(FORWARDED, views::forwardedMessages));
    }
}
