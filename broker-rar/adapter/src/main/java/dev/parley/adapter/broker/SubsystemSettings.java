package dev.parley.adapter.broker;

import dev.parley.jms.support.JmsOptions;
import dev.parley.runtime.config.Settings;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The attributes of WildFly's subsystem, which every activation and factory of the adapter inherits. Thread-safe. */
public final class SubsystemSettings {
    /** Empty unless the subsystem has deployed the adapter. */
    private static volatile Map<String, String> attributes = Map.of();

    private SubsystemSettings() {}

    public static void set(Map<String, String> settings) {
        attributes = Map.copyOf(settings);
    }

    /** An activation's settings. One that names its own store is another broker, and inherits none. */
    public static Map<String, String> forBroker(Map<String, String> own) {
        return own.containsKey("store") || own.containsKey("datasource") ? own : inherit(Settings.NAMES, own);
    }

    /** An attribute that is neither a setting nor an option. The management model has checked that it is a number. */
    public static @Nullable Integer number(String name) {
        String value = attributes.get(name);
        return value == null ? null : Integer.valueOf(value);
    }

    /** A factory's or a listener's JMS options. */
    public static Map<String, String> forJms(Map<String, String> own) {
        return inherit(JmsOptions.NAMES, own);
    }

    private static Map<String, String> inherit(Set<String> names, Map<String, String> own) {
        Map<String, String> all = new HashMap<>(attributes);
        all.keySet().retainAll(names);
        all.putAll(own);
        return all;
    }
}
