package dev.parley.adapter;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The broker's settings, as the JavaBean properties that a server sets. Thread-safe. */
public abstract class AdapterProperties {

    final Map<String, String> settings = new ConcurrentHashMap<>();

    AdapterProperties() {}

    public @Nullable String getStore() {
        return settings.get("store");
    }

    public void setStore(@Nullable String directoryOrUrl) {
        set("store", directoryOrUrl);
    }

    public @Nullable String getDatasource() {
        return settings.get("datasource");
    }

    public void setDatasource(@Nullable String jndiName) {
        set("datasource", jndiName);
    }

    public @Nullable String getUser() {
        return settings.get("user");
    }

    public void setUser(@Nullable String user) {
        set("user", user);
    }

    public @Nullable String getPassword() {
        return settings.get("password");
    }

    public void setPassword(@Nullable String password) {
        set("password", password);
    }

    public @Nullable String getKeyFile() {
        return settings.get("keyFile");
    }

    public void setKeyFile(@Nullable String path) {
        set("keyFile", path);
    }

    public @Nullable String getPasswordFile() {
        return settings.get("passwordFile");
    }

    public void setPasswordFile(@Nullable String path) {
        set("passwordFile", path);
    }

    public @Nullable String getSchema() {
        return settings.get("schema");
    }

    public void setSchema(@Nullable String schema) {
        set("schema", schema);
    }

    public @Nullable String getMaxConnections() {
        return settings.get("maxConnections");
    }

    public void setMaxConnections(@Nullable String count) {
        set("maxConnections", count);
    }

    public @Nullable String getLockTimeout() {
        return settings.get("lockTimeout");
    }

    public void setLockTimeout(@Nullable String milliseconds) {
        set("lockTimeout", milliseconds);
    }

    public @Nullable String getMaxBodySize() {
        return settings.get("maxBodySize");
    }

    public void setMaxBodySize(@Nullable String bytes) {
        set("maxBodySize", bytes);
    }

    public @Nullable String getRequireUser() {
        return settings.get("requireUser");
    }

    public void setRequireUser(@Nullable String flag) {
        set("requireUser", flag);
    }

    public @Nullable String getListenerPort() {
        return settings.get("listenerPort");
    }

    public void setListenerPort(@Nullable String port) {
        set("listenerPort", port);
    }

    public @Nullable String getRetryDelay() {
        return settings.get("retryDelay");
    }

    public void setRetryDelay(@Nullable String milliseconds) {
        set("retryDelay", milliseconds);
    }

    public @Nullable String getPacketLifetime() {
        return settings.get("packetLifetime");
    }

    public void setPacketLifetime(@Nullable String milliseconds) {
        set("packetLifetime", milliseconds);
    }

    public @Nullable String getLeaseTime() {
        return settings.get("leaseTime");
    }

    public void setLeaseTime(@Nullable String milliseconds) {
        set("leaseTime", milliseconds);
    }

    private void set(String name, @Nullable String value) {
        settings.compute(name, (unused, old) -> value);
    }
}
