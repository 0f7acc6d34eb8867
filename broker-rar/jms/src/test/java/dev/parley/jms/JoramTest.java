package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.jtests.jms.admin.Admin;

/** The whole JORAM conformance suite. */
class JoramTest {
    private static final String SUITE = "org.objectweb.jtests.jms.";

    private ParleyJmsConnectionFactory factory;

    @BeforeEach
    void open(@TempDir Path directory) {
        factory = new ParleyJmsConnectionFactory(Map.of("store", directory.toString()));
        JoramAdmin.factory = factory;
    }

    @AfterEach
    void close() {
        factory.close();
    }

    @TestFactory
    List<DynamicTest> conformance() throws Exception {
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
            super(JoramTest.class.getClassLoader());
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
