package dev.parley.broker.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/** The exceptions that brokers on this thread have logged. A broker retries after one, which would hide its cause. */
final class LoggedExceptions extends AppenderBase<ILoggingEvent> implements AutoCloseable {
    private static final Logger PARLEY = (Logger) LoggerFactory.getLogger("dev.parley");

    private final Thread thread = Thread.currentThread();
    private final List<String> raised = new ArrayList<>();

    LoggedExceptions() {
        start();
        PARLEY.addAppender(this);
    }

    void assertNone() {
        assertThat(raised).as("logged exceptions").isEmpty();
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (Thread.currentThread().equals(thread)
                && event.getLevel().isGreaterOrEqual(Level.WARN)
                && event.getThrowableProxy() != null) {
            raised.add(ThrowableProxyUtil.asString(event.getThrowableProxy()));
        }
    }

    @Override
    public void close() {
        PARLEY.detachAppender(this);
    }
}
