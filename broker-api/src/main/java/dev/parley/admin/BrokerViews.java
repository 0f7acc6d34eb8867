package dev.parley.admin;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** Service Broker's catalog views, typed. They show what is committed, and take no lock. Thread-safe. */
public interface BrokerViews {

    /**
     * The messages of a queue, retained ones included, by dialog and then in order (SELECT on a queue).
     *
     * @throws dev.parley.BrokerException if there is no such queue
     */
    DialogQuery<MessageInfo> queue(String name);

    /** The messages that could not be delivered yet, or that another broker has yet to acknowledge ({@code sys.transmission_queue}). */
    DialogQuery<MessageInfo> transmissionQueue();

    /** Each side of every open dialog ({@code sys.conversation_endpoints}). */
    DialogQuery<EndpointInfo> endpoints();

    /** The conversation groups ({@code sys.conversation_groups}). */
    Query<GroupInfo> groups();

    /** The groups that poison handling has set aside. */
    Query<ParkedGroup> parkedGroups();

    /** The messages that were set aside, other than as dead letters. They are kept until they are discarded. */
    Query<SkippedMessage> skippedMessages();

    /** The dead letters, skipped messages and parked groups, counted by queue and cause. It reads all of them. */
    Failures failures();

    /** As {@link #failures()}, but reads at most this many of each of the three. */
    Failures failures(int limit);

    /** What {@link #failures()} counts, read as it is needed: parked groups, then skipped messages, then dead letters. */
    Stream<FailedMessage> failedMessages();

    /**
     * One message with its body.
     *
     * @param id a {@linkplain FailedMessage#id() failed message's id}, a one-way message's handle, or a dialog's handle for
     *     the next message that waits on it
     */
    Optional<MessageContent> message(UUID id);

    /** The body of a message from these views, as a file to edit. Text is in UTF-8, and other bodies are unchanged. */
    byte[] bodyFile(MessageContent message);

    /** What operators have done in the last 90 days, the latest first. */
    Query<RepairRecord> repairLog();

    /** The definitions, built-in ones included, as one snapshot. */
    CatalogInfo catalog();

    /** The queues that this node watches for work ({@code sys.dm_broker_queue_monitors}). */
    List<QueueMonitor> queueMonitors();

    /** The readers that are running on this node ({@code sys.dm_broker_activated_tasks}). */
    List<ActivatedTask> activatedTasks();

    /** This node's connections to other brokers, and the last few that failed ({@code sys.dm_broker_connections}). */
    List<ConnectionInfo> connections();

    /** The clients of this node's AMQP port with their consumers, the oldest first ({@code parley.client_connections}). */
    List<ClientInfo> clients();

    /** The messages that this node is waiting to forward ({@code sys.dm_broker_forwarded_messages}). */
    List<ForwardedMessage> forwardedMessages();

    /** The transactions that hold conversation groups, on any node, the oldest first. */
    List<LockHolder> lockHolders();

    /** The XA branches of every node that are prepared, or forced and not yet forgotten, the oldest first. */
    List<BranchInfo> branches();
}
