package dev.parley.postgres;

import org.jspecify.annotations.Nullable;

/** How to reach a database. Its text form holds no secret. */
public record Login(
        String url, @Nullable String user, @Nullable String password) {

    /** The URL without its options or user part, either of which may hold a password. */
    @Override
    public String toString() {
        return url.replaceFirst("(?s)[?;&].*", "").replaceFirst("//.*@", "//");
    }
}
