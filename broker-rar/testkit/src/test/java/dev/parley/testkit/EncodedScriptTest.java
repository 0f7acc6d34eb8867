package dev.parley.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EncodedScriptTest {

    @Test
    void theKitReadsAScriptInTheEncodingOfTheSetting(@TempDir Path directory) throws IOException {
        Path script = Files.write(directory.resolve("a.sql"), "CREATE QUEUE [Заказы]".getBytes("windows-1251"));
        TestBroker broker = TestBroker.fromScript(script);
        try {
            assertThatThrownBy(() -> broker.beforeEach(null))
                    .hasMessageContainingAll(script + ":1:15: ", "scriptEncoding");
            broker.afterEach(null);

            System.setProperty("parley.scriptEncoding", "windows-1251");
            broker.beforeEach(null);

            assertThatThrownBy(() -> broker.execute("CREATE QUEUE [Заказы]"))
                    .hasMessageContainingAll("Заказы", "already");
        } finally {
            System.clearProperty("parley.scriptEncoding");
            broker.afterEach(null);
        }
    }
}
