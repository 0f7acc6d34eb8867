package dev.parley.admin.diagnosis;

import dev.parley.BrokerException;
import dev.parley.admin.DialogQuery;
import dev.parley.admin.MessageInfo;
import dev.parley.engine.catalog.object.Queue;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A message that has failed, with the stack trace of its last failure. */
record FailedMessage(int failures, String text) {

    /** How many of a dialog's first messages are searched. Only a timer and two Errors can precede the failed one. */
    private static final int SEARCHED_MESSAGES = 4;

    private static final int LARGEST_READ = 64 << 10;
    private static final int LONGEST_QUOTE = 2_000;

    /** Empty if the message has left its queue. */
    static Optional<FailedMessage> of(CheckContext context, Queue queue, UUID dialog, long sequence) {
        DialogQuery<MessageInfo> messages =
                context.broker().views().queue(queue.name().toString()).onDialog(dialog);
        List<MessageInfo> head =
                messages.withoutBodies().page(SEARCHED_MESSAGES).rows();
        return find(head, sequence).map(message -> {
            String body = message.size() > LARGEST_READ
                    ? ""
                    : find(messages.page(head.indexOf(message) + 1).rows(), sequence)
                            .map(whole -> quote(readable(whole)))
                            .orElse("");
            return new FailedMessage(
                    message.failures(),
                    "Message %d ('%s', %d bytes) of dialog %s, queued at %s%s\nThe last failure: %s"
                            .formatted(
                                    sequence,
                                    message.type(),
                                    message.size(),
                                    dialog,
                                    message.enqueuedAt(),
                                    body.isEmpty() ? "." : ":\n" + body,
                                    message.lastFailure().orElse("not recorded").stripTrailing()));
        });
    }

    private static Optional<MessageInfo> find(List<MessageInfo> messages, long sequence) {
        return messages.stream()
                .filter(message -> message.sequenceNumber() == sequence
                        && (message.status() == MessageInfo.Status.READY
                                || message.status() == MessageInfo.Status.PARKED))
                .findFirst();
    }

    private static String readable(MessageInfo message) {
        try {
            return message.text();
        } catch (BrokerException binary) {
            return "0x" + HexFormat.of().withUpperCase().formatHex(message.body());
        }
    }

    private static String quote(String text) {
        return text.length() <= LONGEST_QUOTE ? text : text.substring(0, LONGEST_QUOTE) + " [...]";
    }
}
