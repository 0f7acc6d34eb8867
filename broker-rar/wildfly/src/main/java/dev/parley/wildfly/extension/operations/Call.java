package dev.parley.wildfly.extension.operations;

import dev.parley.wildfly.spi.BrokerManagement;
import java.util.EnumSet;
import java.util.Map;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationDefinition;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.SimpleOperationDefinitionBuilder;
import org.jboss.as.controller.access.Action;
import org.jboss.as.controller.access.AuthorizationResult;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;
import org.wildfly.security.auth.server.SecurityIdentity;

/** One call of an operation on the broker. It takes no management lock, so a long one holds up no other operation. */
record Call(OperationContext context, ModelNode operation, Map<String, String> arguments) {
    /** What an operation does. It returns the result. */
    interface Body {
        ModelNode run(Call call) throws OperationFailedException;
    }

    /** A runtime-only operation, with the descriptions of this package. */
    static SimpleOperationDefinitionBuilder define(String name, AttributeDefinition... parameters) {
        return new SimpleOperationDefinitionBuilder(name, new SharedDescriptions())
                .setParameters(parameters)
                .setRuntimeOnly();
    }

    static void register(ManagementResourceRegistration subsystem, OperationDefinition definition, Body body) {
        subsystem.registerOperationHandler(definition, (context, operation) -> {
            // The server checks for the right to change the runtime only when a handler takes the management lock.
            context.authorize(operation).failIfDenied(operation);
            // This refuses the call if the subsystem has not been added.
            context.readResource(PathAddress.EMPTY_ADDRESS, false);
            Call call = new Call(context, operation, ApiFormat.arguments(context, definition, operation));
            // A refusal can quote a body. The server would log it as an error if it came from a step of the runtime
            // stage.
            try {
                context.getResult().set(body.run(call));
            } catch (BrokerManagement.Refused e) {
                throw new OperationFailedException(String.valueOf(e.getMessage()), e);
            }
        });
    }

    /** Whether the user may make repairs. As in the HTTP API, only such a user sees what could quote a body. */
    AuthorizationResult mayRepair() {
        return context.authorize(operation, EnumSet.of(Action.ActionEffect.WRITE_RUNTIME));
    }

    /** Who the repair log names. */
    String operator() {
        SecurityIdentity identity = context.getSecurityIdentity();
        return "user %s in WildFly's management"
                .formatted(
                        identity == null ? "anonymous" : identity.getPrincipal().getName());
    }
}
