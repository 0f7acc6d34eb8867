package dev.parley.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Closes the nodes that a test has made. */
abstract class Nodes {

    static final byte[] HELLO = "hello".getBytes(UTF_8);

    private final List<Node> nodes = new ArrayList<>();

    Node node() {
        return node(NetworkLimits.STANDARD);
    }

    Node node(NetworkLimits bounds) {
        Node node = new Node(bounds);
        node.trusted.addAll(List.of(Node.SHOP.certificate(), Node.BANK.certificate()));
        nodes.add(node);
        return node;
    }

    @AfterEach
    void closeNodes() {
        nodes.forEach(Node::close);
    }
}
