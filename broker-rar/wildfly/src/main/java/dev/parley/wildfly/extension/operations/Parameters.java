package dev.parley.wildfly.extension.operations;

import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.SimpleAttributeDefinitionBuilder;
import org.jboss.as.controller.operations.validation.IntRangeValidator;
import org.jboss.as.controller.operations.validation.StringAllowedValuesValidator;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The parameters of the operations. Each is an argument of Parley's HTTP API, with hyphens in its name. */
final class Parameters {
    static final AttributeDefinition QUEUE = required("queue", ModelType.STRING);
    static final AttributeDefinition ANY_QUEUE = optional("queue", ModelType.STRING);
    static final AttributeDefinition GROUP = required("group", ModelType.STRING);
    static final AttributeDefinition MESSAGE = required("message", ModelType.STRING);
    static final AttributeDefinition ID = required("id", ModelType.STRING);
    static final AttributeDefinition BRANCH = required("branch", ModelType.STRING);
    static final AttributeDefinition CAUSE = optional("cause", ModelType.STRING);
    static final AttributeDefinition WHERE = optional("where", ModelType.STRING);
    static final AttributeDefinition OLDER_THAN = seconds("older-than-seconds");
    static final AttributeDefinition NEWER_THAN = seconds("newer-than-seconds");
    static final AttributeDefinition ONE_WAY = flag("one-way");
    static final AttributeDefinition DRY_RUN = flag("dry-run");

    private Parameters() {}

    static AttributeDefinition required(String name, ModelType type) {
        return new SimpleAttributeDefinitionBuilder(name, type, false).build();
    }

    static AttributeDefinition optional(String name, ModelType type) {
        return new SimpleAttributeDefinitionBuilder(name, type, true).build();
    }

    static AttributeDefinition flag(String name) {
        return new SimpleAttributeDefinitionBuilder(name, ModelType.BOOLEAN, true)
                .setDefaultValue(ModelNode.FALSE)
                .build();
    }

    static AttributeDefinition seconds(String name) {
        return new SimpleAttributeDefinitionBuilder(name, ModelType.INT, true)
                .setValidator(new IntRangeValidator(0, true, false))
                .build();
    }

    static AttributeDefinition oneOf(String name, String... values) {
        return new SimpleAttributeDefinitionBuilder(name, ModelType.STRING, false)
                .setValidator(new StringAllowedValuesValidator(values))
                .build();
    }

    /** The index of an attached stream. With these descriptors, WildFly's CLI takes a path and attaches that file. */
    static AttributeDefinition file(String name) {
        return new SimpleAttributeDefinitionBuilder(name, ModelType.INT, false)
                .setValidator(new IntRangeValidator(0, false, false))
                .addArbitraryDescriptor("filesystem-path", ModelNode.TRUE)
                .addArbitraryDescriptor("attached-streams", ModelNode.TRUE)
                .build();
    }
}
