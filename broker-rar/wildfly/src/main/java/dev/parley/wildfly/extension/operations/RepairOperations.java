package dev.parley.wildfly.extension.operations;

import static dev.parley.wildfly.extension.operations.Parameters.ANY_QUEUE;
import static dev.parley.wildfly.extension.operations.Parameters.BRANCH;
import static dev.parley.wildfly.extension.operations.Parameters.CAUSE;
import static dev.parley.wildfly.extension.operations.Parameters.DRY_RUN;
import static dev.parley.wildfly.extension.operations.Parameters.GROUP;
import static dev.parley.wildfly.extension.operations.Parameters.ID;
import static dev.parley.wildfly.extension.operations.Parameters.MESSAGE;
import static dev.parley.wildfly.extension.operations.Parameters.NEWER_THAN;
import static dev.parley.wildfly.extension.operations.Parameters.OLDER_THAN;
import static dev.parley.wildfly.extension.operations.Parameters.ONE_WAY;
import static dev.parley.wildfly.extension.operations.Parameters.QUEUE;
import static dev.parley.wildfly.extension.operations.Parameters.WHERE;
import static dev.parley.wildfly.extension.operations.Parameters.file;
import static dev.parley.wildfly.extension.operations.Parameters.flag;
import static dev.parley.wildfly.extension.operations.Parameters.oneOf;
import static dev.parley.wildfly.extension.operations.Parameters.optional;
import static dev.parley.wildfly.extension.operations.Parameters.required;

import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.as.controller.registry.ManagementResourceRegistration;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The repairs, under the names that they have in the HTTP API. Each commits by itself, so a batch that fails does not undo it. */
final class RepairOperations {
    private static final AttributeDefinition YES = flag("yes");
    private static final AttributeDefinition CONFIRMATION = optional("confirmation", ModelType.STRING);
    private static final AttributeDefinition BODY = file("body");

    private interface Repair {
        ModelNode run(String name, Call call) throws OperationFailedException;
    }

    private final ManagementResourceRegistration subsystem;

    private RepairOperations(ManagementResourceRegistration subsystem) {
        this.subsystem = subsystem;
    }

    static void register(ManagementResourceRegistration subsystem) {
        RepairOperations operations = new RepairOperations(subsystem);
        operations.addSingle();
        operations.addBulk();
    }

    private void addSingle() {
        add("enable-queue", QUEUE);
        add("retry", GROUP);
        add("skip", GROUP, MESSAGE);
        add("end-parked", GROUP, MESSAGE, required("code", ModelType.INT), required("description", ModelType.STRING));
        add("resend", RepairOperations::resend, ID, BODY, ONE_WAY, optional("sequence", ModelType.LONG));
        add("discard-skipped", ID);
        add("unlock", GROUP);
        add("force-branch", BRANCH, oneOf("outcome", "COMMIT", "ROLLBACK"));
        add("forget-branch", BRANCH);
    }

    private void addBulk() {
        add("replay", filtered(QUEUE, CAUSE, ONE_WAY));
        add("retry-parked", filtered(ANY_QUEUE, CAUSE));
        add("move", filtered(QUEUE, required("to", ModelType.STRING)));
        add("purge", RepairOperations::destroy, filtered(QUEUE, YES, CONFIRMATION));
        add("discard", RepairOperations::destroy, filtered(QUEUE, CAUSE, YES, CONFIRMATION));
        add(
                "end-dialogs",
                oneOf(
                        "state",
                        "STARTED_OUTBOUND",
                        "CONVERSING",
                        "DISCONNECTED_INBOUND",
                        "DISCONNECTED_OUTBOUND",
                        "ERROR",
                        "CLOSED"),
                optional("service", ModelType.STRING),
                OLDER_THAN,
                optional("code", ModelType.INT),
                optional("description", ModelType.STRING),
                flag("cleanup"),
                flag("discard-messages"),
                DRY_RUN);
    }

    private static AttributeDefinition[] filtered(AttributeDefinition... own) {
        return Stream.concat(Stream.of(own), Stream.of(WHERE, OLDER_THAN, NEWER_THAN, DRY_RUN))
                .toArray(AttributeDefinition[]::new);
    }

    private void add(String name, AttributeDefinition... parameters) {
        add(name, (repair, call) -> run(repair, call, call.arguments()), parameters);
    }

    private void add(String name, Repair repair, AttributeDefinition... parameters) {
        Call.register(
                subsystem,
                Call.define(name, parameters).setReplyType(ModelType.OBJECT).build(),
                call -> {
                    call.mayRepair().failIfDenied(call.operation());
                    Readings.forget(call.context());
                    return repair.run(name, call);
                });
    }

    private static ModelNode run(String name, Call call, Map<String, String> arguments) {
        return ApiFormat.result(RunningAdapter.broker().repair(name, arguments, call.operator()));
    }

    /** Counts first, unless the call brings the confirmation of an earlier count. No more are destroyed than were counted. */
    private static ModelNode destroy(String name, Call call) throws OperationFailedException {
        Map<String, String> arguments = new HashMap<>(call.arguments());
        boolean agreed = Boolean.parseBoolean(arguments.remove(YES.getName()));
        String dryRun = ApiFormat.argumentName(DRY_RUN);
        if (!Boolean.parseBoolean(arguments.get(dryRun)) && !arguments.containsKey(CONFIRMATION.getName())) {
            Map<String, String> counting = new HashMap<>(arguments);
            counting.put(dryRun, "true");
            ModelNode counted = run(name, call, counting);
            long count = counted.get("changed").asLong();
            String confirmation = counted.get(CONFIRMATION.getName()).asString();
            if (count > 0 && !agreed) {
                throw new OperationFailedException(
                        "This would destroy %d messages of %s for good. Nothing is destroyed. Add confirmation=%s to destroy no more than these, or yes=true."
                                .formatted(count, arguments.get(QUEUE.getName()), confirmation));
            }
            arguments.put(CONFIRMATION.getName(), confirmation);
        }
        return run(name, call, arguments);
    }

    /** The body is an attachment and not a parameter, so that no log of operations has it. */
    private static ModelNode resend(String name, Call call) throws OperationFailedException {
        int index = call.operation().get(BODY.getName()).asInt();
        if (index >= call.context().getAttachmentStreamCount()) {
            throw new OperationFailedException(
                    "The parameter 'body' names attachment %d, which the request lacks. In WildFly's CLI, give a file's path."
                            .formatted(index));
        }
        int limit = RunningAdapter.broker().maxBodySize();
        Map<String, String> arguments = new HashMap<>(call.arguments());
        try {
            InputStream attachment = call.context().getAttachmentStream(index);
            arguments.put(BODY.getName(), Base64.getEncoder().encodeToString(attachment.readNBytes(limit)));
            if (attachment.read() >= 0) {
                throw new OperationFailedException(
                        "The new body has more than %d bytes, which is the limit. Give a smaller one."
                                .formatted(limit));
            }
        } catch (IOException e) {
            throw new OperationFailedException("The new body cannot be read: " + e + ". Send it again.", e);
        }
        return run(name, call, arguments);
    }
}
