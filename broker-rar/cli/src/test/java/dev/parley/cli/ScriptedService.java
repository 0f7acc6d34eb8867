package dev.parley.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A service with a queue of its own, worked through one of its broker's nodes. */
final class ScriptedService {

    /** The text that fills every body, so that a test can look for it in captured traffic. */
    static final String SECRET = "account-4711;";

    final String service;
    BrokerProcess node;

    private final Map<String, String> dialogs = new HashMap<>();
    private final Map<String, Integer> sent = new HashMap<>();
    private final Map<String, Integer> received = new HashMap<>();
    private final Map<String, String> farEndings = new HashMap<>();

    ScriptedService(String service, BrokerProcess node) {
        this.service = service;
        this.node = node;
        node.run("""
                CREATE QUEUE %1$sQueue
                CREATE SERVICE %1$s ON QUEUE %1$sQueue ([DEFAULT])
                GRANT SEND ON SERVICE::%1$s TO public
                """.formatted(service));
    }

    /** Returns the conversation's id, which is the same at both ends. */
    String begin(ScriptedService target) {
        return node.run("""
                DECLARE @h UNIQUEIDENTIFIER
                BEGIN DIALOG @h FROM SERVICE %s TO SERVICE '%s' WITH ENCRYPTION = OFF
                SELECT conversation_id FROM sys.conversation_endpoints WHERE conversation_handle = @h
                """.formatted(service, target.service)).get(0);
    }

    /** Sends the dialog's next messages. Each body says which it is, and every fiftieth needs fragments. */
    void send(String dialog, int count) {
        int end = sent.merge(dialog, count, Integer::sum);
        node.run(handleOf(dialog) + """
                DECLARE @n INT = %d, @body VARCHAR(MAX)
                BEGIN TRAN
                WHILE @n < %d BEGIN
                    SET @body = CONCAT('%s ', @n, ' ', REPLICATE('%s', IIF(@n %% 50 = 20, 8000, 80)))
                    SEND ON CONVERSATION @h (@body)
                    SET @n = @n + 1
                END
                COMMIT
                """.formatted(end - count, end, dialog, SECRET));
    }

    void end(String dialog, String options) {
        node.run(handleOf(dialog) + "END CONVERSATION @h " + options);
    }

    /** Receives all that waits, and fails unless each message is the next of its dialog, and whole. */
    ScriptedService receive() {
        List<String> values = node.run("""
                WHILE 1 = 1 BEGIN
                    RECEIVE conversation_handle, message_type_name, CAST(message_body AS VARCHAR(MAX)) FROM %sQueue
                    IF @@ROWCOUNT = 0 BREAK
                END
                """.formatted(service));
        for (int row = 0; row < values.size(); row += 3) {
            take(dialogOf(values.get(row)), values.get(row + 1), values.get(row + 2));
        }
        return this;
    }

    Map<String, Integer> sent() {
        return sent;
    }

    Map<String, Integer> received() {
        return received;
    }

    /** EndDialog or Error, if either has been received. */
    Optional<String> farEnding(String dialog) {
        return Optional.ofNullable(farEndings.get(dialog));
    }

    private void take(String dialog, String type, String body) {
        assertThat(farEndings)
                .as("dialogs that had ended before a %s message came", type)
                .doesNotContainKey(dialog);
        if (type.equals("DEFAULT")) {
            int next = received.merge(dialog, 1, Integer::sum) - 1;
            String start = dialog + " " + next + " ";
            assertThat(body.substring(0, start.length()))
                    .as("the next message at %s", service)
                    .isEqualTo(start);
            assertThat(body.equals(start + SECRET.repeat(next % 50 == 20 ? 8000 : 80)))
                    .as("message %sis whole", start)
                    .isTrue();
        } else {
            farEndings.put(dialog, type.substring(type.lastIndexOf('/') + 1));
        }
    }

    private String dialogOf(String handle) {
        return dialogs.computeIfAbsent(
                handle,
                key -> node.run("SELECT conversation_id FROM sys.conversation_endpoints WHERE conversation_handle = '"
                                + key + "'")
                        .get(0));
    }

    private static String handleOf(String dialog) {
        return "DECLARE @h UNIQUEIDENTIFIER = (SELECT conversation_handle FROM sys.conversation_endpoints"
                + " WHERE conversation_id = '" + dialog + "')\n";
    }
}
