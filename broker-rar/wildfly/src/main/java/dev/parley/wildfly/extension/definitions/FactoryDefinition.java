package dev.parley.wildfly.extension.definitions;

import dev.parley.wildfly.spi.JmsObjects;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.as.ee.component.InjectionSource;

/** A {@code @JMSConnectionFactoryDefinition}, or a descriptor's {@code jms-connection-factory}. It has no pool of its own. */
record FactoryDefinition(Parsed source) implements DefinedObject.Definition {

    static final String SOURCE = "JMSConnectionFactoryDefinitionInjectionSource";

    /** Each JMS option, with the properties that set it. */
    private static final Map<String, List<String>> PROPERTIES = Map.of(
            "autoCreate", List.of("autoCreate"),
            "lenient", List.of("lenient"),
            "literalNames", List.of("literalNames"),
            "allowedClasses", List.of("deserialization-white-list", "deserialization-allow-list", "allowedClasses"),
            "clientId", List.of("client-id", "clientId"),
            "jmsUser", List.of("user"),
            "jmsPassword", List.of("password"));

    /** The JMS options that the definition has elements for. An element overrides a property. */
    private static final Map<String, String> ELEMENTS =
            Map.of("clientId", "clientId", "jmsUser", "user", "jmsPassword", "password");

    @Override
    public Object make(JmsObjects objects, InjectionSource.ResolutionContext where) {
        DefinitionProperties properties = new DefinitionProperties(source);
        Map<String, String> options = new HashMap<>();
        PROPERTIES.forEach((option, names) ->
                names.forEach(name -> properties.take(name).ifPresent(value -> options.put(option, value))));
        properties.check(ArtemisProperties.FACTORY);
        ELEMENTS.forEach((option, element) -> {
            if (!source.text(element).isEmpty()) {
                options.put(option, source.get(element, String.class));
            }
        });
        return objects.connectionFactory(options, source.get("transactional", Boolean.class));
    }
}
