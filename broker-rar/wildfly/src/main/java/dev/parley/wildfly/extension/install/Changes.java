package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.model.Subsystem;
import java.util.ArrayList;
import java.util.List;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.dmr.ModelNode;

/** The operations of one install, and what it tells the user. */
final class Changes {
    private final InstallRecord record;
    private final List<ModelNode> operations = new ArrayList<>();
    private final List<String> done = new ArrayList<>();
    private final List<String> left = new ArrayList<>();

    Changes(InstallRecord record) {
        this.record = record;
    }

    /** A change that needs no undo of its own, such as one below the subsystem. */
    void run(ModelNode operation) {
        operations.add(operation);
    }

    void run(String subject, ModelNode operation, List<ModelNode> undo) {
        run(operation);
        record.undoWith(subject, undo);
    }

    /** Sets an attribute outside the subsystem. */
    void write(Node node, String attribute, ModelNode value) {
        if (!node.get(attribute).equals(value)) {
            run(
                    node + " " + attribute,
                    Util.getWriteAttributeOperation(node.address(), attribute, value),
                    List.of(Util.getWriteAttributeOperation(node.address(), attribute, node.get(attribute))));
        }
    }

    void set(String attribute, ModelNode value) {
        run(Util.getWriteAttributeOperation(Subsystem.ADDRESS, attribute, value));
    }

    void say(String line) {
        done.add(line);
    }

    void leaveOut(Object what, String why) {
        left.add("  " + what + ": " + why);
    }

    List<ModelNode> operations() {
        return operations;
    }

    List<String> report() {
        List<String> lines = new ArrayList<>(done);
        if (!left.isEmpty()) {
            lines.add("Not carried over:");
            lines.addAll(left);
        }
        return lines;
    }
}
