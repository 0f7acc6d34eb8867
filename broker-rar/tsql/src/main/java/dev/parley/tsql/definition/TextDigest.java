package dev.parley.tsql.definition;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short hashes, by which a text is recognised later. The catalog stores them, so the algorithm must never change. */
public final class TextDigest {

    private static final int BYTES = 12;

    private TextDigest() {}

    public static String of(String text) {
        try {
            byte[] hash = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
            return HexFormat.of().formatHex(hash, 0, BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    public static String of(Stream<String> texts) {
        return of(texts.collect(Collectors.joining("\0")));
    }
}
