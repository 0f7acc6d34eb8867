package dev.parley.wildfly.extension.operations;

import static dev.parley.wildfly.extension.operations.Parameters.ANY_QUEUE;
import static dev.parley.wildfly.extension.operations.Parameters.CAUSE;
import static dev.parley.wildfly.extension.operations.Parameters.ID;
import static dev.parley.wildfly.extension.operations.Parameters.flag;
import static dev.parley.wildfly.extension.operations.Parameters.optional;
import static dev.parley.wildfly.extension.operations.Parameters.seconds;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.SimpleOperationDefinitionBuilder;
import org.jboss.as.controller.access.AuthorizationResult;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The operations that change nothing. */
final class ViewOperations {
    private static final AttributeDefinition SIZE = optional("size", ModelType.INT);
    private static final AttributeDefinition AFTER = optional("after", ModelType.STRING);

    private ViewOperations() {}

    static void register(ManagementResourceRegistration subsystem) {
        addList(
                subsystem,
                "views/findings",
                Call.define(
                        "diagnose",
                        optional("from", ModelType.STRING),
                        optional("to", ModelType.STRING),
                        optional("contract", ModelType.STRING),
                        seconds("patience-seconds")));
        addList(subsystem, "views/branches", Call.define("branches"));
        addPage(subsystem, "views/failures", Call.define("failures", flag("all")));
        addPage(subsystem, "views/failed-messages", Call.define("failed-messages", ANY_QUEUE, CAUSE, SIZE, AFTER));
        addPage(subsystem, "views/repair-log", Call.define("repair-log", SIZE, AFTER));
        Call.register(
                subsystem,
                Call.define("read-body", ID)
                        .setReadOnly()
                        .setReplyType(ModelType.STRING)
                        .build(),
                ViewOperations::body);
    }

    private static void addList(
            ManagementResourceRegistration subsystem, String route, SimpleOperationDefinitionBuilder view) {
        Call.register(
                subsystem,
                view.setReadOnly()
                        .setReplyType(ModelType.LIST)
                        .setReplyValueType(ModelType.OBJECT)
                        .build(),
                call -> read(route, call).get("rows"));
    }

    private static void addPage(
            ManagementResourceRegistration subsystem, String route, SimpleOperationDefinitionBuilder view) {
        Call.register(
                subsystem, view.setReadOnly().setReplyType(ModelType.OBJECT).build(), call -> read(route, call));
    }

    private static ModelNode read(String route, Call call) {
        boolean confidential = call.mayRepair().getDecision() == AuthorizationResult.Decision.PERMIT;
        return ApiFormat.result(new String(RunningAdapter.broker().read(route, call.arguments(), confidential), UTF_8));
    }

    private static ModelNode body(Call call) throws OperationFailedException {
        call.mayRepair().failIfDenied(call.operation());
        byte[] body = RunningAdapter.broker().read("body", call.arguments(), true);
        return new ModelNode(
                call.context().attachResultStream("application/octet-stream", new ByteArrayInputStream(body)));
    }
}
