package dev.parley.it.benchmark.app;

import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/** A body of 1 KiB that says which group it is in, and where. The rest is random, so that it cannot be compressed. */
public record Payload(int group, int sequence) {
    public static final int GROUPS = 64;

    private static final int SIZE = 1024;

    static Payload of(byte[] body) {
        if (body.length != SIZE) {
            throw new IllegalArgumentException("A body has " + body.length + " bytes instead of " + SIZE);
        }
        ByteBuffer fields = ByteBuffer.wrap(body);
        return new Payload(fields.getInt(), fields.getInt());
    }

    byte[] toBytes() {
        byte[] body = new byte[SIZE];
        ThreadLocalRandom.current().nextBytes(body);
        ByteBuffer.wrap(body).putInt(group).putInt(sequence);
        return body;
    }
}
