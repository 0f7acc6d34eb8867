package dev.parley.admin.http.view;

import dev.parley.admin.ActivatedTask;
import dev.parley.admin.BranchInfo;
import dev.parley.admin.BrokerViews;
import dev.parley.admin.ConnectionInfo;
import dev.parley.admin.ForwardedMessage;
import dev.parley.admin.LockHolder;
import dev.parley.admin.QueueMonitor;
import java.util.Map;

/** The views of the work in progress. */
final class WorkApiViews {

    private static final ApiTable<QueueMonitor> MONITORS = ApiTable.of("queue", QueueMonitor::queue)
            .and("state", QueueMonitor::state)
            .and("tasksWaiting", QueueMonitor::tasksWaiting)
            .and("lastActivatedAt", QueueMonitor::lastActivatedAt)
            .and("lastEmptyAt", QueueMonitor::lastEmptyAt);

    private static final ApiTable<ActivatedTask> READERS = ApiTable.of("queue", ActivatedTask::queue)
            .and("id", ActivatedTask::id)
            .and("listener", ActivatedTask::listener)
            .and("user", ActivatedTask::user)
            .and("startedAt", ActivatedTask::startedAt);

    private static final ApiTable<ConnectionInfo> CONNECTIONS = ApiTable.of("address", ConnectionInfo::address)
            .and("state", ConnectionInfo::state)
            .and("accepted", ConnectionInfo::isAccepted)
            .and("principal", ConnectionInfo::principal)
            .and("cipher", ConnectionInfo::cipher)
            .and("connectedAt", ConnectionInfo::connectedAt)
            .and("lastActivityAt", ConnectionInfo::lastActivityAt)
            .and("bytesSent", ConnectionInfo::bytesSent)
            .and("bytesReceived", ConnectionInfo::bytesReceived)
            .and("sendBacklog", ConnectionInfo::sendBacklog)
            .and("failure", ConnectionInfo::failure)
            .and("direction", connection -> connection.isAccepted() ? "INCOMING" : "OUTGOING");

    private static final ApiTable<ForwardedMessage> FORWARDED = ApiTable.of(
                    "conversation", ForwardedMessage::conversationId)
            .and("fromService", ForwardedMessage::fromService)
            .and("toService", ForwardedMessage::toService)
            .and("nextAddress", ForwardedMessage::nextAddress)
            .and("sequence", ForwardedMessage::sequenceNumber)
            .and("hopsRemaining", ForwardedMessage::hopsRemaining)
            .and("ageMillis", ForwardedMessage::age);

    private static final ApiTable<LockHolder> LOCK_HOLDERS = ApiTable.of("holder", LockHolder::description)
            .and("since", LockHolder::since)
            .and("groups", LockHolder::groups)
            .and("waiters", LockHolder::waiters);

    private static final ApiTable<BranchInfo> BRANCHES = ApiTable.of("branch", BranchInfo::id)
            .and("state", BranchInfo::state)
            .and("since", BranchInfo::since)
            .and("node", BranchInfo::node);

    private WorkApiViews() {}

    static Map<String, ApiView<?>> of(BrokerViews views) {
        return Map.of(
                "monitors", ApiView.whole(MONITORS, views::queueMonitors),
                "readers", ApiView.whole(READERS, views::activatedTasks),
                "lock-holders", ApiView.whole(LOCK_HOLDERS, views::lockHolders),
                "branches", ApiView.whole(BRANCHES, views::branches),
                "connections", ApiView.whole(CONNECTIONS, views::connections),
                "forwarded-messages", ApiView.whole(FORWARDED, views::forwardedMessages));
    }
}
