package dev.parley.wildfly.extension.model;

import org.jboss.as.controller.PathAddress;
import org.jboss.as.controller.PathElement;
import org.jboss.as.controller.SimpleAttributeDefinitionBuilder;
import org.jboss.as.controller.descriptions.ResourceDescriptionResolver;
import org.jboss.as.controller.descriptions.StandardResourceDescriptionResolver;
import org.jboss.dmr.ModelType;

/** The subsystem's names. */
public final class Subsystem {
    public static final String NAME = "parley";
    public static final PathElement PATH = PathElement.pathElement("subsystem", NAME);
    public static final PathAddress ADDRESS = PathAddress.pathAddress(PATH);

    /** The JBoss module that has this extension. */
    public static final String MODULE = "dev.parley.wildfly";

    /** The adapter's name, which is that of the archive when users deploy it themselves. */
    public static final String ADAPTER = "parley.rar";

    private Subsystem() {}

    /** The texts whose keys begin with {@code prefix}, in the file {@code Descriptions.properties} beside a class. */
    public static ResourceDescriptionResolver descriptions(Class<?> beside, String prefix) {
        return new StandardResourceDescriptionResolver(
                prefix, beside.getPackageName() + ".Descriptions", beside.getClassLoader(), true, false);
    }

    /** An optional attribute that may be an expression, and that takes effect at the next reload. */
    static SimpleAttributeDefinitionBuilder attribute(String name, ModelType type) {
        return new SimpleAttributeDefinitionBuilder(name, type, true)
                .setAllowExpression(true)
                .setRestartAllServices();
    }
}
