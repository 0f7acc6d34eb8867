package dev.parley.adapter.logging;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;
import org.slf4j.Logger;

class ServerLoggingTest {
    private static final String NAME = ServerLoggingTest.class.getName();

    private final Logger log = new ServerLogging().getLoggerFactory().getLogger(NAME);

    @Test
    void anEntryKeepsItsLoggerTextAndException() {
        Exception cause = new IllegalStateException();
        try (LogEntries entries = new LogEntries(NAME)) {
            log.warn("Queue {} can't take {}.", "'{0}'", 7, cause);

            assertThat(entries.all())
                    .singleElement()
                    .extracting(
                            LogRecord::getLoggerName,
                            LogRecord::getMessage,
                            LogRecord::getParameters,
                            LogRecord::getThrown)
                    .containsExactly(NAME, "Queue '{0}' can't take 7.", null, cause);
        }
    }

    @Test
    void theServersLevelDecidesWhatIsLogged() {
        try (LogEntries entries = new LogEntries(NAME)) {
            log.trace("trace");
            log.debug("debug");
            log.info("info");
            log.warn("warn");
            log.error("error");

            assertThat(entries.all())
                    .extracting(LogRecord::getLevel)
                    .containsExactly(Level.INFO, Level.WARNING, Level.SEVERE);
        }
    }
}
