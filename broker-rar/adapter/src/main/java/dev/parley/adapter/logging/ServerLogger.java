package dev.parley.adapter.logging;

import dev.parley.adapter.wildfly.WildFlyServer;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Writes to the {@code java.util.logging} logger of the same name. Thread-safe. */
final class ServerLogger extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1L;

    private static final Level TRACE = level("TRACE", Level.FINEST);
    private static final Level DEBUG = level("DEBUG", Level.FINE);
    private static final Level WARN = level("WARN", Level.WARNING);
    private static final Level ERROR = level("ERROR", Level.SEVERE);

    private final transient Logger target;

    ServerLogger(String name) {
        this.name = name;
        target = Logger.getLogger(name);
    }

    @Override
    public boolean isTraceEnabled() {
        return target.isLoggable(TRACE);
    }

    @Override
    public boolean isDebugEnabled() {
        return target.isLoggable(DEBUG);
    }

    @Override
    public boolean isInfoEnabled() {
        return target.isLoggable(Level.INFO);
    }

    @Override
    public boolean isWarnEnabled() {
        return target.isLoggable(WARN);
    }

    @Override
    public boolean isErrorEnabled() {
        return target.isLoggable(ERROR);
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return ServerLogger.class.getName();
    }

    @Override
    protected void handleNormalizedLoggingCall(
            org.slf4j.event.Level level,
            @Nullable Marker marker,
            String pattern,
            Object @Nullable [] arguments,
            @Nullable Throwable thrown) {
        LogRecord entry = new LogRecord(levelOf(level), MessageFormatter.basicArrayFormat(pattern, arguments));
        entry.setLoggerName(name);
        // Without a source, the server would show this class as the author of every entry.
        entry.setSourceClassName(name);
        entry.setThrown(thrown);
        target.log(entry);
    }

    private static Level levelOf(org.slf4j.event.Level level) {
        return switch (level) {
            case TRACE -> TRACE;
            case DEBUG -> DEBUG;
            case INFO -> Level.INFO;
            case WARN -> WARN;
            case ERROR -> ERROR;
        };
    }

    /** WildFly defines levels with SLF4J's names, and uses them throughout its log. */
    private static Level level(String name, Level standard) {
        try {
            return WildFlyServer.isThisServer() ? Level.parse(name) : standard;
        } catch (IllegalArgumentException undefined) {
            return standard;
        }
    }
}
