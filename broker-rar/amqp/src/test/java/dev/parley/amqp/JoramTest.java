package dev.parley.amqp;

import dev.parley.testing.joram.JoramSuite;
import java.util.List;
import org.apache.qpid.jms.JmsQueue;
import org.apache.qpid.jms.JmsTopic;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** The whole JORAM conformance suite, through Qpid JMS. */
class JoramTest extends AmqpTest {
    @TestFactory
    List<DynamicTest> conformance() throws Exception {
        return JoramSuite.on(new JoramSuite.Provider(qpid(""), JmsQueue::new, JmsTopic::new));
    }
}
