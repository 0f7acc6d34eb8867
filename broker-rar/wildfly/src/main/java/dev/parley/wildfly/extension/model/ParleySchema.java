package dev.parley.wildfly.extension.model;

import org.jboss.as.controller.ResourceRegistration;
import org.jboss.as.controller.SubsystemResourceRegistration;
import org.jboss.as.controller.SubsystemSchema;
import org.jboss.as.controller.persistence.xml.ResourceXMLChoice;
import org.jboss.as.controller.persistence.xml.ResourceXMLParticleFactory;
import org.jboss.as.controller.persistence.xml.SubsystemResourceRegistrationXMLElement;
import org.jboss.as.controller.persistence.xml.SubsystemResourceXMLSchema;
import org.jboss.as.controller.xml.VersionedNamespace;
import org.jboss.as.controller.xml.XMLCardinality;
import org.jboss.staxmapper.IntVersion;

/** The subsystem's element in the configuration file. Every released version must stay readable. */
public enum ParleySchema implements SubsystemResourceXMLSchema<ParleySchema> {
    VERSION_1_0;

    @Override
    public VersionedNamespace<IntVersion, ParleySchema> getNamespace() {
        return SubsystemSchema.createSubsystemURN(Subsystem.NAME, new IntVersion(1, 0));
    }

    @Override
    public SubsystemResourceRegistrationXMLElement getSubsystemXMLElement() {
        ResourceXMLParticleFactory xml = ResourceXMLParticleFactory.newInstance(this);
        ResourceXMLChoice.Builder children = xml.choice()
                .withCardinality(XMLCardinality.Unbounded.OPTIONAL)
                .addElements(SettingAttributes.SECRET.values());
        for (JmsResource kind : JmsResource.values()) {
            children.addElement(xml.namedElement(ResourceRegistration.of(kind.path()))
                    .addAttributes(kind.attributes())
                    .build());
        }
        return xml.subsystemElement(SubsystemResourceRegistration.of(Subsystem.NAME))
                .addAttributes(SettingAttributes.simple())
                .withContent(children.build())
                .build();
    }
}
