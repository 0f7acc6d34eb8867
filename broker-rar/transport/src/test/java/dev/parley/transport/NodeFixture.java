package dev.parley.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Closes the nodes that a test has made. */
abstract class NodeFixture {

    static final byte[] HELLO = "hello".getBytes(UTF_8);

    private final List<LoopbackNode> nodes = new ArrayList<>();

    LoopbackNode node() {
        return node(NetworkLimits.STANDARD);
    }

    LoopbackNode node(NetworkLimits bounds) {
        LoopbackNode node = new LoopbackNode(bounds);
        node.trusted.addAll(List.of(LoopbackNode.SHOP.certificate(), LoopbackNode.BANK.certificate()));
        nodes.add(node);
        return node;
    }

    @AfterEach
    void closeNodes() {
        nodes.forEach(LoopbackNode::close);
    }
}
