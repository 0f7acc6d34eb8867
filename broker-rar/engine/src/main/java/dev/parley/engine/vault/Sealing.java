package dev.parley.engine.vault;

import dev.parley.engine.catalog.Passwords;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** AES-256-GCM with a random nonce, and HMAC-SHA-256. */
public final class Sealing {

    public static final int KEY_BYTES = 32;

    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final byte[] NO_HEADER = {};

    private Sealing() {}

    static byte[] random(int length) {
        byte[] bytes = new byte[length];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static byte[] seal(byte[] key, byte[] plain) {
        return seal(key, NO_HEADER, plain);
    }

    /** The nonce, the ciphertext and the tag. The tag also covers the header. */
    public static byte[] seal(byte[] key, byte[] header, byte[] plain) {
        byte[] sealed = Arrays.copyOf(random(NONCE_BYTES), NONCE_BYTES + plain.length + TAG_BYTES);
        try {
            cipher(Cipher.ENCRYPT_MODE, key, header, sealed).doFinal(plain, 0, plain.length, sealed, NONCE_BYTES);
            return sealed;
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    static Optional<byte[]> open(byte[] key, byte[] sealed) {
        return open(key, NO_HEADER, sealed);
    }

    /** Empty if the key is wrong, or the bytes were altered. */
    public static Optional<byte[]> open(byte[] key, byte[] header, byte[] sealed) {
        if (sealed.length < NONCE_BYTES + TAG_BYTES) {
            return Optional.empty();
        }
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, key, header, sealed)
                    .doFinal(sealed, NONCE_BYTES, sealed.length - NONCE_BYTES));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    static String sealToText(byte[] key, byte[] plain) {
        return Base64.getEncoder().encodeToString(seal(key, plain));
    }

    static Optional<byte[]> openText(byte[] key, String sealed) {
        return open(key, Base64.getDecoder().decode(sealed));
    }

    static String sealByPassword(String password, byte[] plain) {
        String recipe = Passwords.newRecipe();
        return recipe + "$" + sealToText(Passwords.stretch(password, recipe), plain);
    }

    static Optional<byte[]> openByPassword(String password, String sealed) {
        return openText(Passwords.stretch(password, sealed), sealed.substring(sealed.indexOf('$') + 1));
    }

    public static byte[] hmac(byte[] key, byte[] data) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key, "HmacSHA256"));
            return mac.doFinal(data);
        } catch (GeneralSecurityException e) {
            throw unsupported(e);
        }
    }

    private static Cipher cipher(int mode, byte[] key, byte[] header, byte[] nonceFirst)
            throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(
                mode, new SecretKeySpec(key, "AES"), new GCMParameterSpec(TAG_BYTES * 8, nonceFirst, 0, NONCE_BYTES));
        cipher.updateAAD(header);
        return cipher;
    }

    private static IllegalStateException unsupported(GeneralSecurityException e) {
        return new IllegalStateException("This Java lacks AES-GCM or HMAC-SHA-256", e);
    }
}
