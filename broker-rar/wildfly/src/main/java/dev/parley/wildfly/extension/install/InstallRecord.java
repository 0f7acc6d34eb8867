package dev.parley.wildfly.extension.install;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.dmr.ModelNode;

/** What the install has done to one configuration, and how to undo it. It is kept in a file beside that configuration. */
final class InstallRecord {
    private static final String UNDO = "undo";
    private static final String REPORT = "report";

    private final Path file;
    private final ModelNode content;

    private InstallRecord(Path file, ModelNode content) {
        this.file = file;
        this.content = content;
    }

    /** An empty record if there is no file. */
    static InstallRecord read(ServerFiles server) throws OperationFailedException {
        Path file = Path.of(server.configuration() + ".parley-install");
        try {
            return new InstallRecord(
                    file, Files.exists(file) ? ModelNode.fromString(Files.readString(file)) : new ModelNode());
        } catch (IOException | IllegalArgumentException e) {
            throw new OperationFailedException(
                    "Parley cannot read the record of its install, %s: %s. Restore that file.".formatted(file, e), e);
        }
    }

    Path file() {
        return file;
    }

    /** Replaces any earlier undo of the same subject, which is from a configuration that has since been put back by hand. */
    void undoWith(String subject, List<ModelNode> operations) {
        content.get(UNDO, subject).set(operations);
    }

    /** The last change comes first. */
    List<ModelNode> undo() {
        List<ModelNode> subjects = new ArrayList<>();
        if (content.hasDefined(UNDO)) {
            content.get(UNDO).asPropertyList().forEach(subject -> subjects.add(subject.getValue()));
        }
        Collections.reverse(subjects);
        return subjects.stream().flatMap(subject -> subject.asList().stream()).toList();
    }

    void report(List<String> lines) {
        content.get(REPORT).set(lines.stream().map(ModelNode::new).toList());
    }

    ModelNode report() {
        return content.hasDefined(REPORT) ? content.get(REPORT) : new ModelNode().setEmptyList();
    }

    /** Only the owner can read the file, since Artemis's configuration can hold passwords. */
    void write() throws IOException {
        Path next = Files.createTempFile(file.resolveSibling("."), "parley", null);
        Files.writeString(next, content.toString(), StandardOpenOption.SYNC);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
