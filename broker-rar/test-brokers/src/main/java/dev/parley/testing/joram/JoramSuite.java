package dev.parley.testing.joram;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.jar.JarFile;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.DynamicTest;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.jtests.jms.admin.Admin;

/** The whole JORAM conformance suite. */
public final class JoramSuite {
    private static final String SUITE = "org.objectweb.jtests.jms.";

    /** The JMS client that is tested, with its own classes for destinations. */
    public record Provider(ConnectionFactory factory, Function<String, Queue> queues, Function<String, Topic> topics) {}

    private JoramSuite() {}

    public static List<DynamicTest> on(Provider provider) throws Exception {
        JoramAdmin.provider = provider;
        ClassLoader loader = new Relocating();
        List<DynamicTest> tests = new ArrayList<>();
        for (String name : testClasses()) {
            for (Object test : Collections.list(new TestSuite(loader.loadClass(name)).tests())) {
                tests.add(DynamicTest.dynamicTest(test.toString(), ((TestCase) test)::runBare));
            }
        }
        assertThat(tests).hasSize(196);
        return tests;
    }

    private static List<String> testClasses() throws Exception {
        try (JarFile jar = new JarFile(Path.of(Admin.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toFile())) {
            return jar.stream()
                    .map(file -> file.getName().replace('/', '.').replace(".class", ""))
                    .filter(name -> name.startsWith(SUITE + "conform.") && name.endsWith("Test"))
                    .toList();
        }
    }

    /** Loads the suite with jakarta.jms in place of javax.jms. */
    private static final class Relocating extends ClassLoader {
        Relocating() {
            super(JoramSuite.class.getClassLoader());
        }

        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (!name.startsWith(SUITE) || name.equals(Admin.class.getName())) {
                return super.loadClass(name, resolve);
            }
            Class<?> known = findLoadedClass(name);
            return known != null ? known : relocate(name);
        }

        private Class<?> relocate(String name) throws ClassNotFoundException {
            try (InputStream original = getResourceAsStream(name.replace('.', '/') + ".class")) {
                ClassWriter writer = new ClassWriter(0);
                new ClassReader(original)
                        .accept(
                                new ClassRemapper(writer, new Remapper(Opcodes.ASM9) {
                                    @Override
                                    public String map(String type) {
                                        return type.replace("javax/jms/", "jakarta/jms/");
                                    }
                                }),
                                0);
                byte[] bytes = writer.toByteArray();
                return defineClass(name, bytes, 0, bytes.length);
            } catch (IOException e) {
                throw new ClassNotFoundException(name, e);
            }
        }
    }
}
