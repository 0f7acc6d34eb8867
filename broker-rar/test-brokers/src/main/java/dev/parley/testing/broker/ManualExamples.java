package dev.parley.testing.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Compiles and runs the code blocks of the manual. */
public final class ManualExamples {

    private static final Path DOCS = Path.of("../../docs");
    private static final String IMPORTS = """
            import com.arjuna.ats.internal.jta.recovery.arjunacore.XARecoveryModule;
            import com.arjuna.ats.jta.recovery.XAResourceRecoveryHelper;
            import dev.parley.*;
            import dev.parley.admin.*;
            import dev.parley.runtime.Parley;
            import jakarta.transaction.TransactionManager;
            import java.nio.file.Path;
            import java.time.Duration;
            import java.util.*;
            import javax.transaction.xa.XAResource;
            """;

    private ManualExamples() {}

    public static List<String> blocks(String page, String language) throws IOException {
        return Pattern.compile("```" + language + "\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(DOCS.resolve(page)))
                .results()
                .map(block -> block.group(1))
                .toList();
    }

    /** The manual's services, as a script in this directory. */
    public static Path script(Path directory) throws IOException {
        return Files.writeString(
                directory.resolve("parley.sql"),
                blocks("reference/definitions.md", "sql").get(0));
    }

    /** Compiles these members into a class, and calls its static method {@code run}. */
    public static void run(Path directory, String members, Object... arguments) throws Exception {
        runWith(IMPORTS, directory, members, arguments);
    }

    public static void runWith(String imports, Path directory, String members, Object... arguments) throws Exception {
        Path source = Files.writeString(
                directory.resolve("Example.java"), imports + "public class Example {" + members + "}");
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString());
        assertThat(status).as(errors.toString(UTF_8)).isZero();
        // Left open, as Narayana keeps the example's recovery helper.
        URLClassLoader loader =
                new URLClassLoader(new URL[] {directory.toUri().toURL()}, ManualExamples.class.getClassLoader());
        try {
            Stream.of(loader.loadClass("Example").getMethods())
                    .filter(method -> method.getName().equals("run"))
                    .findFirst()
                    .orElseThrow()
                    .invoke(null, arguments);
        } catch (InvocationTargetException e) {
            throw new AssertionError("The example failed", e.getCause());
        }
    }
}
