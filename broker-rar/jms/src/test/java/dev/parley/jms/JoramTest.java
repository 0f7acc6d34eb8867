package dev.parley.jms;

import dev.parley.testing.joram.JoramSuite;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** The whole JORAM conformance suite. */
class JoramTest {
    private ParleyJmsConnectionFactory factory;

    @BeforeEach
    void open(@TempDir Path directory) {
        factory = new ParleyJmsConnectionFactory(Map.of("store", directory.toString()));
    }

    @AfterEach
    void close() {
        factory.close();
    }

    @TestFactory
    List<DynamicTest> conformance() throws Exception {
        return JoramSuite.on(new JoramSuite.Provider(factory, ParleyQueue::new, ParleyTopic::new));
    }
}
