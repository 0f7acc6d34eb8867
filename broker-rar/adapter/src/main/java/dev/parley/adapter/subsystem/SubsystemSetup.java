package dev.parley.adapter.subsystem;

import dev.parley.adapter.broker.SubsystemSettings;
import dev.parley.adapter.cdi.ParleyBeans;
import dev.parley.wildfly.spi.AdapterSetup;
import jakarta.enterprise.inject.spi.Extension;
import java.util.Map;

/** Takes the subsystem's settings, and gives it the beans for applications. */
public final class SubsystemSetup implements AdapterSetup {
    @Override
    public void configure(Map<String, String> settings) {
        SubsystemSettings.set(settings);
    }

    @Override
    public Extension beans() {
        return new ParleyBeans();
    }
}
