package dev.parley.wildfly.spi;

import jakarta.enterprise.inject.spi.Extension;
import java.util.Map;

/** Prepares the adapter for its start, and applications for the adapter. */
public interface AdapterSetup {
    /** Gives the adapter the subsystem's settings and JMS options, by their own names. Call it before the adapter starts. */
    void configure(Map<String, String> settings);

    /** A new CDI extension, with which one application can inject sessions. */
    Extension beans();
}
