package dev.parley.runtime.binding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.OutgoingMessage;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class HiddenImplementationTest {
    public static class Order {
        public int items = 3;
    }

    /** As an application's class loader in Open Liberty, it lists the JSON binding's provider and cannot load it. */
    private static final class Application extends ClassLoader {
        Application() {
            super(HiddenImplementationTest.class.getClassLoader());
        }

        Class<?> copyOf(Class<?> type) throws IOException {
            try (InputStream file = getResourceAsStream(type.getName().replace('.', '/') + ".class")) {
                byte[] code = file.readAllBytes();
                return defineClass(type.getName(), code, 0, code.length);
            }
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (name.startsWith("org.eclipse.yasson.")) {
                throw new ClassNotFoundException(name);
            }
            return super.loadClass(name, resolve);
        }
    }

    @Test
    void theThreadsClassLoaderFindsWhatTheBodysCannot() throws Exception {
        Application application = new Application();
        application.copyOf(HiddenImplementationTest.class);
        Object order = application.copyOf(Order.class).getConstructor().newInstance();

        assertThat(BodyObjects.written(OutgoingMessage.of("Order", order)).body())
                .asString()
                .isEqualTo("{\"items\":3}");
    }
}
