package dev.parley.adapter.broker;

import dev.parley.engine.node.Limits;
import dev.parley.engine.provider.StoreLocation;
import dev.parley.runtime.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The settings of one activation, as they were when it started, for comparison with another's on the same store. */
public record EffectiveSettings(Map<String, Object> values) {

    /** Parsed values are compared where there are any, so that a default equals the same value when it is given. */
    public static EffectiveSettings of(Settings settings) {
        Map<String, Object> values = new HashMap<>();
        for (String name : Settings.NAMES) {
            settings.values().all().text(name).ifPresent(text -> values.put(name, text));
        }
        // Both activations are on one store, so the settings that name it are left out. Only a URL's options can
        // differ.
        values.keySet().removeAll(List.of("store", "datasource", "schema"));
        if (settings.location() instanceof StoreLocation.Url url) {
            values.put("store", url.login().url());
            values.put("maxConnections", url.maxConnections());
        }
        values.computeIfPresent(
                "tracing", (name, unused) -> settings.values().all().flag(name, false));
        Limits limits = settings.limits();
        values.putAll(Map.of(
                "keyFile", settings.keyFile(),
                "scriptEncoding", settings.scriptEncoding(),
                "lockTimeout", limits.lockTimeout(),
                "maxBodySize", limits.maxBodySize(),
                "requireUser", limits.requireUser(),
                "retryDelay", limits.transport().retryDelay(),
                "packetLifetime", limits.transport().packetLifetime(),
                "leaseTime", limits.transport().leaseTime(),
                "listenerPort", limits.transport().listenerPort()));
        return new EffectiveSettings(values);
    }

    /** The names of the settings that differ. The values are left out, since they can be secret. */
    public List<String> differingFrom(EffectiveSettings other) {
        return Settings.NAMES.stream()
                .filter(name -> !Objects.equals(values.get(name), other.values.get(name)))
                .sorted()
                .toList();
    }
}
