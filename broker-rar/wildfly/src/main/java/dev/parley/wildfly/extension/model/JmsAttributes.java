package dev.parley.wildfly.extension.model;

import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.AttributeMarshaller;
import org.jboss.as.controller.AttributeParser;
import org.jboss.as.controller.StringListAttributeDefinition;
import org.jboss.as.controller.operations.validation.IntRangeValidator;
import org.jboss.dmr.ModelNode;
import org.jboss.dmr.ModelType;

/** The attributes of each {@link JmsResource}. */
public final class JmsAttributes {
    public static final StringListAttributeDefinition ENTRIES = new StringListAttributeDefinition.Builder("entries")
            .setMinSize(1)
            .setAllowDuplicates(false)
            .setAllowExpression(true)
            .setAttributeParser(AttributeParser.STRING_LIST)
            .setAttributeMarshaller(AttributeMarshaller.STRING_LIST)
            .setRestartAllServices()
            .build();

    public static final AttributeDefinition MAX_DELIVERY_ATTEMPTS = atLeast(1, "max-delivery-attempts");
    public static final AttributeDefinition REDELIVERY_DELAY = atLeast(0, "redelivery-delay");
    public static final AttributeDefinition MAX_REDELIVERY_DELAY = atLeast(0, "max-redelivery-delay");

    public static final AttributeDefinition TRANSACTIONAL = Subsystem.attribute("transactional", ModelType.BOOLEAN)
            .setDefaultValue(ModelNode.TRUE)
            .build();

    public static final AttributeDefinition CLIENT_ID =
            Subsystem.attribute("client-id", ModelType.STRING).build();

    private JmsAttributes() {}

    private static AttributeDefinition atLeast(int least, String name) {
        return Subsystem.attribute(name, ModelType.INT)
                .setValidator(new IntRangeValidator(least, true, true))
                .build();
    }
}
