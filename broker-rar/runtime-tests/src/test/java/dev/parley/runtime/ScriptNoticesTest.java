package dev.parley.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.parley.runtime.script.DefinitionScripts;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class ScriptNoticesTest {
    @Test
    void eachVersionOfAScriptWarnsOnceHoweverOftenItIsApplied(@TempDir Path directory) throws IOException {
        String text = "CREATE QUEUE q WITH ACTIVATION (PROCEDURE_NAME = Work)";
        Path script = Files.writeString(directory.resolve("parley.sql"), text);
        Logger logger = (Logger) LoggerFactory.getLogger(DefinitionScripts.class);
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        logger.addAppender(log);
        try (Parley broker = Parley.open(directory.resolve("store"))) {
            broker.applyDefinitions(script);
            broker.applyDefinitions(script);
            broker.applyDefinitions(Files.writeString(script, text + " CREATE QUEUE other"));
        } finally {
            logger.detachAppender(log);
        }

        assertThat(log.list)
                .map(ILoggingEvent::getFormattedMessage)
                .filteredOn(line -> line.contains("never runs"))
                .hasSize(2);
    }
}
