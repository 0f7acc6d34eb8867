package dev.parley.galleon;

import static java.util.stream.Collectors.joining;

import dev.parley.wildfly.extension.model.JmsResource;
import dev.parley.wildfly.extension.model.SettingAttributes;
import dev.parley.wildfly.extension.model.Subsystem;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.dmr.ModelType;

/** Describes the operation {@code add} of one of the subsystem's resources to Galleon. */
record FeatureSpec(String name, String xml) {
    private static final String SUBSYSTEM = "subsystem." + Subsystem.NAME;

    static List<FeatureSpec> all() {
        return Stream.concat(
                        Stream.of(subsystem()),
                        Arrays.stream(JmsResource.values()).map(FeatureSpec::child))
                .toList();
    }

    private static FeatureSpec subsystem() {
        List<AttributeDefinition> attributes = Stream.concat(
                        SettingAttributes.simple().stream(), SettingAttributes.SECRET.values().stream())
                .toList();
        // The reference has Galleon add the extension first.
        return of(
                SUBSYSTEM,
                "subsystem",
                "<ref feature=\"extension\" include=\"true\"/>",
                "<param name=\"extension\" default=\"%s\"/>".formatted(Subsystem.MODULE),
                attributes);
    }

    private static FeatureSpec child(JmsResource kind) {
        return of(
                SUBSYSTEM + "." + kind.type(),
                "subsystem," + kind.type(),
                "<ref feature=\"%s\"/>".formatted(SUBSYSTEM),
                "<param name=\"%s\" feature-id=\"true\"/>".formatted(kind.type()),
                kind.attributes());
    }

    private static FeatureSpec of(
            String name, String address, String reference, String ownParameter, List<AttributeDefinition> attributes) {
        String xml = """
                <?xml version="1.0" encoding="UTF-8"?>
                <feature-spec xmlns="urn:jboss:galleon:feature-spec:2.0" name="%s">
                  <annotation name="jboss-op">
                    <elem name="name" value="add"/>
                    <elem name="addr-params" value="%s"/>
                    <elem name="op-params" value="%s"/>
                  </annotation>
                  <annotation name="feature-branch">
                    <elem name="id" value="%s"/>
                  </annotation>
                  <refs>
                    %s
                  </refs>
                  <params>
                    <param name="host" default="GLN_UNDEFINED"/>
                    <param name="subsystem" feature-id="true" default="%s"/>
                    %s
                %s  </params>
                  <packages>
                    <package name="%s"/>
                  </packages>
                </feature-spec>
                """.formatted(
                        name,
                        address,
                        attributes.stream().map(AttributeDefinition::getName).collect(joining(",")),
                        SUBSYSTEM,
                        reference,
                        Subsystem.NAME,
                        ownParameter,
                        attributes.stream().map(FeatureSpec::parameter).collect(joining()),
                        Subsystem.MODULE);
        return new FeatureSpec(name, xml);
    }

    private static String parameter(AttributeDefinition attribute) {
        return "    <param name=\"%s\" nillable=\"%s\"%s/>\n"
                .formatted(
                        attribute.getName(),
                        !attribute.isRequired(),
                        attribute.getType() == ModelType.LIST ? " type=\"List&lt;String&gt;\"" : "");
    }
}
