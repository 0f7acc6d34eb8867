package dev.parley.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.parley.runtime.Parley;
import dev.parley.testing.broker.ManualExamples;
import jakarta.jms.JMSContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualTest {
    private static final String IMPORTS =
            "import dev.parley.jms.*; import jakarta.jms.*; import java.nio.file.Path; import java.util.List; import java.util.Map;";

    @Test
    void theExamplesRun(@TempDir Path directory) throws Exception {
        List<String> blocks = ManualExamples.blocks("guides/jms.md", "java");
        String members = """
                static List<String> handled;
                static void handle(String text) { handled.add(text); }
                static void serve(JMSContext context) { %s }
                public static void run(Path directory, JMSContext service, JMSContext client, List<String> results) throws Exception {
                    handled = results;
                    %s
                    serve(service);
                    JMSContext context = client;
                    %s
                }""".formatted(blocks.get(2), blocks.get(0), blocks.get(1));
        List<String> handled = new ArrayList<>();
        try (Parley parley = Parley.open(directory.resolve("shop"));
                JMSContext service = new ParleyJmsConnectionFactory(parley).createContext();
                JMSContext client = service.createContext(JMSContext.AUTO_ACKNOWLEDGE)) {
            parley.applyDefinitions(ManualExamples.script(directory));
            ManualExamples.runWith(IMPORTS, directory, members, directory.resolve("plain"), service, client, handled);
            await().until(() -> parley.views().endpoints().stream().findAny().isEmpty());
        }
        assertThat(handled).containsExactly("One tea", "<Confirmed/>");
    }
}
