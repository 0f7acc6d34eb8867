package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.extension.adapter.ApiProcessors;
import dev.parley.wildfly.extension.jms.JndiEntries;
import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.spi.JmsObjects;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.as.server.deployment.AttachmentKey;
import org.jboss.as.server.deployment.AttachmentList;
import org.jboss.as.server.deployment.Attachments;
import org.jboss.as.server.deployment.DeploymentPhaseContext;
import org.jboss.as.server.deployment.DeploymentUnit;
import org.jboss.as.server.deployment.DeploymentUnitProcessingException;
import org.jboss.dmr.ModelNode;
import org.jboss.vfs.VirtualFile;

/** Takes over the queues and topics that WildFly has read from a deployment's {@code *-jms.xml} files. */
record DestinationFiles(Ownership ownership, AnnouncedNames announced) {

    private record Entry(JmsResource kind, String name, List<String> jndiNames) {
        Object make(JmsObjects objects) {
            return kind == JmsResource.TOPIC ? objects.topic(name) : objects.queue(name);
        }
    }

    private static final String SUFFIX = "-jms.xml";
    private static final AttachmentKey<AttachmentList<Entry>> TAKEN = AttachmentKey.createList(Entry.class);

    /** Removes them from WildFly's lists, so that it does not look for an Artemis server. */
    void take(DeploymentPhaseContext phase) throws DeploymentUnitProcessingException {
        DeploymentUnit unit = phase.getDeploymentUnit();
        unit.removeAttachment(TAKEN);
        for (Parsed file : Parsed.filesOf(unit)) {
            take(unit, JmsResource.QUEUE, file.get("queues", List.class));
            take(unit, JmsResource.TOPIC, file.get("topics", List.class));
        }
    }

    @SuppressWarnings("removal") // A binder service needs the kind of target that names its services.
    void bind(DeploymentPhaseContext phase) throws DeploymentUnitProcessingException {
        DeploymentUnit unit = phase.getDeploymentUnit();
        for (Entry entry : unit.getAttachmentList(TAKEN)) {
            try {
                Object destination =
                        entry.make(unit.getAttachment(ApiProcessors.ADAPTER).get(JmsObjects.class));
                for (String name : entry.jndiNames()) {
                    unit.addToAttachmentList(
                            Attachments.JNDI_DEPENDENCIES,
                            JndiEntries.bind(phase.getServiceTarget(), name, destination));
                }
            } catch (IllegalArgumentException e) {
                throw refusal(unit, entry.kind(), entry.name(), e);
            }
        }
    }

    private void take(DeploymentUnit unit, JmsResource kind, List<?> parsed) throws DeploymentUnitProcessingException {
        for (Object each : List.copyOf(parsed)) {
            Parsed destination = new Parsed(each);
            if (ownership.replacesServer(destination.text("server"))) {
                parsed.remove(each);
                Entry entry = read(unit, kind, destination);
                unit.addToAttachmentList(TAKEN, entry);
                announced.addDestination(unit, entry.name());
                entry.jndiNames().forEach(name -> announced.addEntry(unit, name));
            }
        }
    }

    private static Entry read(DeploymentUnit unit, JmsResource kind, Parsed destination)
            throws DeploymentUnitProcessingException {
        String name = destination.text("name");
        try {
            ModelNode model = destination.get("destination", ModelNode.class).resolve();
            ArtemisProperties.SELECTOR.check(model.get("selector").asString(""));
            List<String> names = model.get("entries").asListOrEmpty().stream()
                    .map(ModelNode::asString)
                    .distinct()
                    .toList();
            return new Entry(kind, name, names);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw refusal(unit, kind, name, e);
        }
    }

    private static DeploymentUnitProcessingException refusal(
            DeploymentUnit unit, JmsResource kind, String name, Exception cause) {
        return new DeploymentUnitProcessingException(
                "Parley refuses the %s '%s' in %s. %s"
                        .formatted(kind.type(), name, fileNames(unit), cause.getMessage()),
                cause);
    }

    /** WildFly does not keep which of a deployment's files a destination came from. */
    private static String fileNames(DeploymentUnit unit) {
        if (unit.getName().toLowerCase(Locale.ROOT).endsWith(SUFFIX)) {
            return unit.getName();
        }
        VirtualFile root = unit.getAttachment(Attachments.DEPLOYMENT_ROOT).getRoot();
        return Stream.of("WEB-INF", "META-INF")
                .flatMap(directory -> root.getChild(directory).getChildren().stream())
                .filter(file -> file.getName().endsWith(SUFFIX))
                .map(file -> unit.getName() + "/" + file.getPathNameRelativeTo(root))
                .collect(Collectors.joining(" or "));
    }
}
