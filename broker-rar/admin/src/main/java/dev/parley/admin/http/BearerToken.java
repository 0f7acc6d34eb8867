package dev.parley.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** A secret, kept only as a digest: it cannot be printed, and a comparison takes the same time whatever its length. */
final class BearerToken {

    private final byte[] digest;

    BearerToken(String secret) {
        try {
            digest = MessageDigest.getInstance("SHA-256").digest(secret.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }

    boolean matches(BearerToken other) {
        return MessageDigest.isEqual(digest, other.digest);
    }
}
