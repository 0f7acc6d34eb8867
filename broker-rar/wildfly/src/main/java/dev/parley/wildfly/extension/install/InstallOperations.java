package dev.parley.wildfly.extension.install;

import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.extension.model.Subsystem;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.SimpleAttributeDefinitionBuilder;
import org.jboss.as.controller.SimpleOperationDefinitionBuilder;
import org.jboss.as.controller.operations.common.Util;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The operations behind {@code parley-install.cli} and {@code parley-uninstall.cli}. Each changes all, or nothing. */
public final class InstallOperations {
    private static final AttributeDefinition BESIDE = new SimpleAttributeDefinitionBuilder(
                    "beside", ModelType.BOOLEAN, true)
            .setAllowExpression(true)
            .setDefaultValue(ModelNode.FALSE)
            .build();

    private InstallOperations() {}

    public static void register(ManagementResourceRegistration subsystem) {
        subsystem.registerOperationHandler(
                named("install")
                        .addParameter(BESIDE)
                        .setReplyType(ModelType.LIST)
                        .setReplyValueType(ModelType.STRING)
                        .build(),
                ServerFiles.passedTo(InstallOperations::install));
        subsystem.registerOperationHandler(
                named("uninstall").build(), ServerFiles.passedTo(InstallOperations::uninstall));
    }

    private static SimpleOperationDefinitionBuilder named(String name) {
        return new SimpleOperationDefinitionBuilder(
                name, Subsystem.descriptions(InstallOperations.class, Subsystem.NAME));
    }

    private static void install(OperationContext context, ModelNode operation, ServerFiles files)
            throws OperationFailedException {
        StoppedServer server = StoppedServer.of(context, files);
        Node root = server.configuration();
        InstallRecord record = InstallRecord.read(files);
        boolean beside = BESIDE.resolveModelAttribute(context, operation).asBoolean();
        boolean isDefault = root.subsystem(Subsystem.NAME)
                .orElseThrow()
                .get(SettingAttributes.DEFAULT_PROVIDER.getName())
                .asBoolean(false);
        if (beside && isDefault) {
            throw new OperationFailedException(
                    "Parley has already taken Artemis's place in %s. Uninstall it first.".formatted(server.fileName()));
        }
        if (root.subsystem("jca").isEmpty()) {
            throw new OperationFailedException(
                    "%s lacks the subsystem jca, which a resource adapter needs. Use standalone.xml or standalone-full.xml."
                            .formatted(server.fileName()));
        }
        Changes changes = new Changes(record);
        changes.say((beside
                        ? "Parley is installed in %s, for the applications that name it."
                        : "Parley is the default messaging provider of %s.")
                .formatted(server.fileName()));
        OwnArchive archive = new OwnArchive(files);
        boolean wasInUse = archive.replace(root, changes)
                || Files.exists(files.data().resolve("parley"))
                || Files.exists(record.file());
        if (beside) {
            root.subsystem("ejb3")
                    .filter(ejb -> !ejb.has("default-resource-adapter-name"))
                    .ifPresent(ejb -> DefaultProvider.takeBeans(ejb, changes));
        } else if (!isDefault) {
            new DefaultProvider(root, changes).install(wasInUse);
        }
        // A second run changes nothing, and tells what the first one found.
        if (!changes.operations().isEmpty() || record.report().asList().isEmpty()) {
            record.report(changes.report());
        }
        context.getResult().set(record.report());
        server.apply(
                changes.operations(),
                () -> {
                    record.write();
                    archive.scanned().hide();
                },
                () -> {});
    }

    private static void uninstall(OperationContext context, ModelNode operation, ServerFiles files)
            throws OperationFailedException {
        StoppedServer server = StoppedServer.of(context, files);
        InstallRecord record = InstallRecord.read(files);
        if (!Files.exists(record.file())) {
            throw new OperationFailedException(
                    ("%s is missing, so Parley cannot tell what its install changed. Restore that file, or remove"
                                    + " /subsystem=parley and set the server's default provider by hand.")
                            .formatted(record.file()));
        }
        List<ModelNode> operations = new ArrayList<>(List.of(Util.createRemoveOperation(Subsystem.ADDRESS)));
        server.configuration()
                .subsystem("messaging-activemq")
                .flatMap(artemis -> artemis.child(
                        "server", ArtemisLeftovers.SERVER.getLastElement().getValue()))
                .ifPresent(leftovers -> operations.add(Util.createRemoveOperation(leftovers.address())));
        operations.addAll(record.undo());
        server.apply(
                operations,
                new OwnArchive(files).scanned()::show,
                // Until the configuration has been written, the record has the only copy of Artemis's.
                record.file().toFile()::delete);
    }
}
