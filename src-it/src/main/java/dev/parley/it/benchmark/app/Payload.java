package dev.parley.it.benchmark.app;

import java.nio.ByteBuffer;
import java.util.Iterator;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** A body of 1 KiB that says which group it is in, and where. The rest is random, so that it cannot be compressed. */
public record Payload(int group, int sequence) {
    public static final int GROUPS = 64;

    private static final int SIZE = 1024;

    public static Payload of(byte[] body) {
        if (body.length != SIZE) {
            throw new IllegalArgumentException("A body has " + body.length + " bytes instead of " + SIZE);
        }
        ByteBuffer fields = ByteBuffer.wrap(body);
        return new Payload(fields.getInt(), fields.getInt());
    }

    /** The groups take turns. */
    public static Payload numbered(int number) {
        return new Payload(number % GROUPS, number / GROUPS);
    }

    /** The inverse of {@link #numbered}. */
    int number() {
        return sequence * GROUPS + group;
    }

    /** The messages of a round that fall to one of several threads, each of which has groups of its own. */
    public static Iterator<Payload> share(int thread, int threads, int perGroup) {
        return IntStream.range(0, perGroup * GROUPS)
                .mapToObj(Payload::numbered)
                .filter(payload -> payload.group % threads == thread)
                .iterator();
    }

    public byte[] toBytes() {
        byte[] body = new byte[SIZE];
        ThreadLocalRandom.current().nextBytes(body);
        ByteBuffer.wrap(body).putInt(group).putInt(sequence);
        return body;
    }
}
