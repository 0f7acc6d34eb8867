package dev.parley.amqp.message;

import jakarta.jms.JMSException;

/** Converts large lists and maps one at a time in the whole JVM, as each takes up to sixty times its size meanwhile. */
final class LargeStructures {
    private static final int SMALL_BYTES = 16 << 10;

    interface Conversion<T> {
        T run() throws JMSException;
    }

    private LargeStructures() {}

    static <T> T convert(long bytes, Conversion<T> conversion) throws JMSException {
        if (bytes <= SMALL_BYTES) {
            return conversion.run();
        }
        synchronized (LargeStructures.class) {
            return conversion.run();
        }
    }
}
