package dev.parley.wildfly.extension;

import dev.parley.wildfly.extension.model.ParleySchema;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.EnumSet;
import org.jboss.as.controller.Extension;
import org.jboss.as.controller.ExtensionContext;
import org.jboss.as.controller.ModelVersion;
import org.jboss.as.controller.SubsystemRegistration;
import org.jboss.as.controller.parsing.ExtensionParsingContext;
import org.jboss.as.controller.persistence.xml.SubsystemResourceXMLElementWriter;

/** What WildFly loads for {@code <extension module="dev.parley.wildfly"/>}. */
public final class ParleyExtension implements Extension {
    @Override
    public void initialize(ExtensionContext context) {
        SubsystemRegistration subsystem = context.registerSubsystem(Subsystem.NAME, ModelVersion.create(1));
        subsystem.registerSubsystemModel(new SubsystemDefinition());
        subsystem.registerXMLElementWriter(
                new SubsystemResourceXMLElementWriter(ParleySchema.VERSION_1_0.getSubsystemXMLElement()));
    }

    @Override
    public void initializeParsers(ExtensionParsingContext context) {
        context.setSubsystemXmlMappings(Subsystem.NAME, EnumSet.allOf(ParleySchema.class));
    }
}
