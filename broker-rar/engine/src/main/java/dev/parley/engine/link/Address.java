package dev.parley.engine.link;

/** Where a neighbouring broker listens. The host is a name or an IP address, without brackets. */
public record Address(String host, int port) {
    @Override
    public String toString() {
        return "TCP://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
