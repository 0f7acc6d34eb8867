package dev.parley.adapter.logging;

import dev.parley.adapter.wildfly.WildFlyLogContext;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * The provider for the archive's SLF4J. Not every server has SLF4J, so the archive carries a relocated copy, which no
 * application sees. Every server collects {@code java.util.logging}.
 */
public final class ServerLogging implements SLF4JServiceProvider {
    private final IMarkerFactory markers = new BasicMarkerFactory();
    private final MDCAdapter context = WildFlyLogContext.find().orElseGet(NOPMDCAdapter::new);

    @Override
    public ILoggerFactory getLoggerFactory() {
        return ServerLogger::new;
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return markers;
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return context;
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() {}
}
