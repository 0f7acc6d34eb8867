package dev.parley.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Marks tests of memory limits, which any code would pass in a large heap. The build runs them with {@code -Xmx256m}.
 */
@Inherited
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("limits")
@ExtendWith(CappedHeap.Check.class)
public @interface CappedHeap {

    /** Fails the tests if the JVM's heap is not capped. */
    final class Check implements BeforeAllCallback {
        @Override
        public void beforeAll(ExtensionContext context) {
            assertThat(Runtime.getRuntime().maxMemory())
                    .as("the heap, which needs -Xmx256m")
                    .isLessThanOrEqualTo(256L << 20);
        }
    }
}
