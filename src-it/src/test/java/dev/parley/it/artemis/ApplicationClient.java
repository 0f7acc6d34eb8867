package dev.parley.it.artemis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.it.server.Http;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** Calls one application over HTTP. Paths are relative to its context root, and answers are lines of text. */
record ApplicationClient(Http http, String root) {
    static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(60)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(25));
    }

    List<String> get(String path) {
        return Http.body(http.get(root + path)).lines().toList();
    }

    List<String> post(String path) {
        return Http.body(http.post(root + path, "")).lines().toList();
    }

    List<String> journal(String subject) {
        return get("journal?subject=" + subject);
    }

    /** Waits until the journal has exactly these entries on a subject, in this order. */
    void awaitJournal(String subject, String... entries) {
        patiently().untilAsserted(() -> assertThat(journal(subject)).as(subject).containsExactly(entries));
    }
}
