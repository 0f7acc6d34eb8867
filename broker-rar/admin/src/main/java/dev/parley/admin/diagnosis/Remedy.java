package dev.parley.admin.diagnosis;

import dev.parley.admin.diagnosis.Finding.RemedyForm;
import dev.parley.engine.inspect.NodeInspector;
import dev.parley.runtime.broker.ShellCommands;

/**
 * What mends a fault. Operators paste a statement or a command unread, so it must not be able to destroy a message or
 * a group's state, roll a transaction back, or affect a branch's outcome. Whatever can is given as advice.
 */
record Remedy(RemedyForm form, String text) {

    static Remedy statement(String text) {
        return new Remedy(RemedyForm.STATEMENT, text);
    }

    static Remedy command(NodeInspector node, String command, String... arguments) {
        return new Remedy(RemedyForm.COMMAND, ShellCommands.of(node.storeOptions(), command, arguments));
    }

    static Remedy advice(String text) {
        return new Remedy(RemedyForm.ADVICE, text);
    }
}
