package dev.parley.engine.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Turns passwords into keys and hashes, with PBKDF2. Thread-safe. */
public final class Passwords {

    private static final int ITERATIONS = 100_000;
    private static final int MOST_REMEMBERED = 1000;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Stands for a missing hash, so that an unknown name takes as long to refuse as a wrong password. */
    private static final String NOBODY = newRecipe() + "$";

    /**
     * For each hash, a fast digest of the password that matched it. This saves running PBKDF2 for every new session.
     */
    private static final Map<String, byte[]> MATCHED = new ConcurrentHashMap<>();

    private Passwords() {}

    /** The iteration count and a new salt, as text to store. */
    public static String newRecipe() {
        byte[] salt = new byte[16];
        RANDOM.nextBytes(salt);
        return ITERATIONS + ":" + Base64.getEncoder().encodeToString(salt);
    }

    /**
     * Derives a 32-byte key. {@code stored} is the result of {@link #newRecipe}, and anything from a dollar sign on is
     * ignored.
     */
    public static byte[] stretch(String password, String stored) {
        String[] recipe = stored.split("[:$]", -1);
        PBEKeySpec spec = new PBEKeySpec(
                password.toCharArray(), Base64.getDecoder().decode(recipe[1]), Integer.parseInt(recipe[0]), 256);
        try {
            return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                    .generateSecret(spec)
                    .getEncoded();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java has no PBKDF2", e);
        }
    }

    public static String hash(String password) {
        return hash(password, newRecipe());
    }

    public static boolean matches(String password, @Nullable String hash) {
        String stored = requireNonNullElse(hash, NOBODY);
        byte[] quick = digest(stored + password);
        if (MessageDigest.isEqual(quick, MATCHED.get(stored))) {
            return true;
        }
        String computed = hash(password, stored.substring(0, stored.indexOf('$')));
        if (!MessageDigest.isEqual(computed.getBytes(UTF_8), stored.getBytes(UTF_8))) {
            return false;
        }
        if (MATCHED.size() >= MOST_REMEMBERED) {
            MATCHED.clear();
        }
        MATCHED.put(stored, quick);
        return true;
    }

    private static String hash(String password, String recipe) {
        return recipe + "$" + Base64.getEncoder().encodeToString(stretch(password, recipe));
    }

    private static byte[] digest(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java has no SHA-256", e);
        }
    }
}
