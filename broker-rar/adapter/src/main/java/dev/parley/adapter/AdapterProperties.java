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

    public @Nullable String getTracing() {
        return settings.get("tracing");
    }

    public void setTracing(@Nullable String on) {
        set("tracing", on);
    }

    public @Nullable String getScriptEncoding() {
        return settings.get("scriptEncoding");
    }

    public void setScriptEncoding(@Nullable String charset) {
        set("scriptEncoding", charset);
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

    public @Nullable String getOutbox() {
        return settings.get("outbox");
    }

    public void setOutbox(@Nullable String jndiNames) {
        set("outbox", jndiNames);
    }

    public @Nullable String getOutboxTable() {
        return settings.get("outboxTable");
    }

    public void setOutboxTable(@Nullable String table) {
        set("outboxTable", table);
    }

    public @Nullable String getOutboxUser() {
        return settings.get("outboxUser");
    }

    public void setOutboxUser(@Nullable String user) {
        set("outboxUser", user);
    }

    public @Nullable String getOutboxPassword() {
        return settings.get("outboxPassword");
    }

    public void setOutboxPassword(@Nullable String password) {
        set("outboxPassword", password);
    }

    public @Nullable String getOutboxPasswordFile() {
        return settings.get("outboxPasswordFile");
    }

    public void setOutboxPasswordFile(@Nullable String path) {
        set("outboxPasswordFile", path);
    }

    public @Nullable String getAmqpPort() {
        return settings.get("amqpPort");
    }

    public void setAmqpPort(@Nullable String port) {
        set("amqpPort", port);
    }

    public @Nullable String getAmqpAddress() {
        return settings.get("amqpAddress");
    }

    public void setAmqpAddress(@Nullable String address) {
        set("amqpAddress", address);
    }

    public @Nullable String getAmqpKeyStore() {
        return settings.get("amqpKeyStore");
    }

    public void setAmqpKeyStore(@Nullable String path) {
        set("amqpKeyStore", path);
    }

    public @Nullable String getAmqpKeyStorePassword() {
        return settings.get("amqpKeyStorePassword");
    }

    public void setAmqpKeyStorePassword(@Nullable String password) {
        set("amqpKeyStorePassword", password);
    }

    public @Nullable String getAmqpKeyStorePasswordFile() {
        return settings.get("amqpKeyStorePasswordFile");
    }

    public void setAmqpKeyStorePasswordFile(@Nullable String path) {
        set("amqpKeyStorePasswordFile", path);
    }

    public @Nullable String getAmqpIdleTimeout() {
        return settings.get("amqpIdleTimeout");
    }

    public void setAmqpIdleTimeout(@Nullable String millis) {
        set("amqpIdleTimeout", millis);
    }

    public @Nullable String getAmqpMaxConnections() {
        return settings.get("amqpMaxConnections");
    }

    public void setAmqpMaxConnections(@Nullable String count) {
        set("amqpMaxConnections", count);
    }

    public @Nullable String getHttpPort() {
        return settings.get("httpPort");
    }

    public void setHttpPort(@Nullable String port) {
        set("httpPort", port);
    }

    public @Nullable String getHttpAddress() {
        return settings.get("httpAddress");
    }

    public void setHttpAddress(@Nullable String address) {
        set("httpAddress", address);
    }

    public @Nullable String getHttpKeyStore() {
        return settings.get("httpKeyStore");
    }

    public void setHttpKeyStore(@Nullable String path) {
        set("httpKeyStore", path);
    }

    public @Nullable String getHttpKeyStorePassword() {
        return settings.get("httpKeyStorePassword");
    }

    public void setHttpKeyStorePassword(@Nullable String password) {
        set("httpKeyStorePassword", password);
    }

    public @Nullable String getHttpKeyStorePasswordFile() {
        return settings.get("httpKeyStorePasswordFile");
    }

    public void setHttpKeyStorePasswordFile(@Nullable String path) {
        set("httpKeyStorePasswordFile", path);
    }

    public @Nullable String getHttpAdminToken() {
        return settings.get("httpAdminToken");
    }

    public void setHttpAdminToken(@Nullable String token) {
        set("httpAdminToken", token);
    }

    public @Nullable String getHttpAdminTokenFile() {
        return settings.get("httpAdminTokenFile");
    }

    public void setHttpAdminTokenFile(@Nullable String path) {
        set("httpAdminTokenFile", path);
    }

    public @Nullable String getHttpReadToken() {
        return settings.get("httpReadToken");
    }

    public void setHttpReadToken(@Nullable String token) {
        set("httpReadToken", token);
    }

    public @Nullable String getHttpReadTokenFile() {
        return settings.get("httpReadTokenFile");
    }

    public void setHttpReadTokenFile(@Nullable String path) {
        set("httpReadTokenFile", path);
    }

    public @Nullable String getTraceUrl() {
        return settings.get("traceUrl");
    }

    public void setTraceUrl(@Nullable String template) {
        set("traceUrl", template);
    }

    private void set(String name, @Nullable String value) {
        settings.compute(name, (unused, old) -> value);
    }
}
