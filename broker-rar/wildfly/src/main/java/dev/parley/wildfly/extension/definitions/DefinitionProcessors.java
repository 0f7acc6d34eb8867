package dev.parley.wildfly.extension.definitions;

import org.jboss.as.controller.OperationContext;
import org.jboss.as.server.DeploymentProcessorTarget;

public final class DefinitionProcessors {
    private DefinitionProcessors() {}

    public static void addTo(DeploymentProcessorTarget chain, OperationContext context, boolean defaultProvider) {}
}
