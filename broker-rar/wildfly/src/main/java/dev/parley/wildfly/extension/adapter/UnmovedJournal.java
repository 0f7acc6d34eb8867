package dev.parley.wildfly.extension.adapter;

import dev.parley.wildfly.extension.model.SettingAttributes;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.dmr.ModelNode;

/** Finds a journal of Artemis's that the install did not see, as when the server is started with a data directory of its own. */
final class UnmovedJournal {
    private UnmovedJournal() {}

    /** Ends the boot, since applications would overtake the messages in it, and nothing would ever deliver those. */
    static void refuse(OperationContext context, ModelNode model) throws OperationFailedException {
        ModelNode path = SettingAttributes.ARTEMIS_JOURNAL.resolveModelAttribute(context, model);
        if (path.isDefined() && Files.exists(Path.of(path.asString()))) {
            context.setRollbackOnly();
            throw new OperationFailedException(
                    ("Parley does not start, since messages may wait in Artemis's journal %s, which the install did not see."
                                    + " Run bin/parley-uninstall.cli, and then bin/parley-install.cli with the server's"
                                    + " -Djboss.server.data.dir. To give those messages up, rename that directory.")
                            .formatted(path.asString()));
        }
    }
}
