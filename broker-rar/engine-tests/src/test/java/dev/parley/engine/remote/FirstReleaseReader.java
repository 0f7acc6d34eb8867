package dev.parley.engine.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Reads packets as the first release does, which skips what follows the four values of the credentials. It shares no code
 * with the broker.
 *
 * @param keys gives a secured dialog's key
 */
record FirstReleaseReader(Function<UUID, byte[]> keys) {
    private static final int NONCE = 12;
    private static final int POSITION = 12;

    /** All of a parcel but what is random, with its bytes in hexadecimal. */
    record Parcel(String header, String credentials, String letter) {}

    List<Parcel> read(List<byte[]> packets) throws GeneralSecurityException {
        List<Parcel> parcels = new ArrayList<>();
        for (byte[] packet : packets) {
            ByteBuffer in = ByteBuffer.wrap(packet);
            while (in.hasRemaining()) {
                parcels.add(parcel(packet, in));
            }
        }
        return parcels;
    }

    private Parcel parcel(byte[] packet, ByteBuffer in) throws GeneralSecurityException {
        int start = in.position();
        in.get();
        boolean sealed = in.get() == 'S';
        UUID conversation = new UUID(in.getLong(), in.getLong());
        boolean fromInitiator = in.get() != 0;
        bytes(in);
        if (in.get() != 0) {
            bytes(in);
        }
        bytes(in);
        in.position(in.position() + 2 * Long.BYTES + Long.BYTES + POSITION);
        String header = HexFormat.of().formatHex(packet, start, in.position());
        String credentials = credentials(ByteBuffer.wrap(bytes(in)));
        byte[] associated = Arrays.copyOfRange(packet, start + 1, in.position());
        byte[] letter = sealed ? open(keys.apply(conversation), fromInitiator, associated, bytes(in)) : bytes(in);
        return new Parcel(header, credentials, HexFormat.of().formatHex(letter));
    }

    private static String credentials(ByteBuffer in) {
        if (!in.hasRemaining()) {
            return "none";
        }
        String target = HexFormat.of().formatHex(bytes(in));
        int key = bytes(in).length;
        String sender = HexFormat.of().formatHex(bytes(in));
        int signature = bytes(in).length;
        return target.isEmpty() ? "none" : "%s %d %s %d".formatted(target, key, sender, signature);
    }

    private static byte[] open(byte[] key, boolean fromInitiator, byte[] associated, byte[] sealed)
            throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key, "HmacSHA256"));
        byte[] directed = mac.doFinal((fromInitiator ? "initiator\1" : "target\1").getBytes(UTF_8));
        Cipher aes = Cipher.getInstance("AES/GCM/NoPadding");
        aes.init(Cipher.DECRYPT_MODE, new SecretKeySpec(directed, "AES"), new GCMParameterSpec(128, sealed, 0, NONCE));
        aes.updateAAD(associated);
        return aes.doFinal(sealed, NONCE, sealed.length - NONCE);
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] value = new byte[in.getInt()];
        in.get(value);
        return value;
    }
}
