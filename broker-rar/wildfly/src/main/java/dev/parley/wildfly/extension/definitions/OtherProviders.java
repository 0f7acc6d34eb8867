package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.extension.model.ArtemisLeftovers;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.PathElement;
import org.jboss.dmr.ModelNode;

/**
 * What the configuration has beside the subsystem's own adapter.
 *
 * @param adapters the names of the activated resource adapters, and of Artemis's pooled factories
 * @param parleyActivations those of them that activate Parley's archive
 * @param artemisServers the servers of Artemis that applications may use
 * @param retired the pooled factories of the Artemis server that stays only until its messages have moved
 */
record OtherProviders(
        Set<String> adapters, Set<String> parleyActivations, Set<String> artemisServers, Set<String> retired) {

    private static final String POOLED = "pooled-connection-factory";
    private static final String ACTIVATION = "resource-adapter";
    private static final PathAddress ACTIVATIONS = PathAddress.pathAddress("subsystem", "resource-adapters");

    static OtherProviders read(OperationContext context) {
        Set<String> adapters = new HashSet<>(children(context, ArtemisLeftovers.SUBSYSTEM, POOLED));
        Set<String> servers = new HashSet<>(children(context, ArtemisLeftovers.SUBSYSTEM, "server"));
        Set<String> retired =
                servers.remove(ArtemisLeftovers.SERVER.getLastElement().getValue())
                        ? children(context, ArtemisLeftovers.SERVER, POOLED)
                        : Set.of();
        for (String server : servers) {
            adapters.addAll(children(context, ArtemisLeftovers.SUBSYSTEM.append("server", server), POOLED));
        }
        Set<String> parleys = new HashSet<>();
        for (String name : children(context, ACTIVATIONS, ACTIVATION)) {
            adapters.add(withoutSuffix(name));
            ModelNode model = context.readResourceFromRoot(ACTIVATIONS.append(ACTIVATION, name), false)
                    .getModel();
            if (model.get("archive").asString().equals(Subsystem.ADAPTER)) {
                parleys.add(withoutSuffix(name));
            }
        }
        return new OtherProviders(
                adapters.stream().map(OtherProviders::withoutSuffix).collect(Collectors.toSet()),
                parleys,
                servers,
                retired);
    }

    static boolean hasSubsystem(OperationContext context, String name) {
        return context.readResourceFromRoot(PathAddress.EMPTY_ADDRESS, false)
                .hasChild(PathElement.pathElement("subsystem", name));
    }

    /** WildFly takes an adapter's name with and without the archive's suffix. */
    static String withoutSuffix(String adapter) {
        return adapter.replaceFirst("\\.rar$", "");
    }

    private static Set<String> children(OperationContext context, PathAddress parent, String type) {
        return hasSubsystem(context, parent.getElement(0).getValue())
                ? Set.copyOf(context.readResourceFromRoot(parent, false).getChildrenNames(type))
                : Set.of();
    }
}
