package dev.parley.wildfly.extension.definitions;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.wildfly.spi.JmsObjects;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.as.ee.component.InjectionSource;

/** A {@code @JMSDestinationDefinition}, or a descriptor's {@code jms-destination}. */
record DestinationDefinition(Parsed source) implements DefinedObject.Definition {

    static final String SOURCE = "JMSDestinationDefinitionInjectionSource";

    /** The most characters that the name of a queue can have. */
    private static final int LONGEST_NAME = 128;

    /** The property {@code name} comes first, as it is the only name that the archive gets without the subsystem. */
    Optional<String> givenName() {
        return new DefinitionProperties(source)
                .take("name")
                .or(() -> Optional.of(source.text("destinationName")))
                .filter(name -> !name.isEmpty());
    }

    @Override
    public Object make(JmsObjects objects, InjectionSource.ResolutionContext where) {
        DefinitionProperties properties = new DefinitionProperties(source);
        properties.accept(Set.of("name"));
        properties.check(ArtemisProperties.DESTINATION);
        String name = givenName().orElseGet(() -> derivedName(where));
        return isTopic() ? objects.topic(name) : objects.queue(name);
    }

    private boolean isTopic() {
        String type = source.text("interfaceName");
        String implementation = source.text("className");
        if (type.matches("(jakarta|javax)\\.jms\\.(Queue|Topic)")) {
            return type.endsWith("Topic");
        }
        if (implementation.matches("dev\\.parley\\.jms\\.Parley(Queue|Topic)")) {
            return implementation.endsWith("Topic");
        }
        throw new IllegalArgumentException(
                "Its interfaceName is '%s'. Give jakarta.jms.Queue or jakarta.jms.Topic.".formatted(type));
    }

    /** The name that WildFly gives such a destination in Artemis, so that the messages which move from there are found. */
    private String derivedName(InjectionSource.ResolutionContext where) {
        String name = Stream.of(
                        where.getApplicationName(),
                        where.getModuleName(),
                        where.getComponentName(),
                        source.text("jndiName"))
                .filter(Objects::nonNull)
                .collect(Collectors.joining("_"));
        if (name.length() <= LONGEST_NAME) {
            return name;
        }
        String digest = "_" + UUID.nameUUIDFromBytes(name.getBytes(UTF_8));
        return name.substring(0, LONGEST_NAME - digest.length()) + digest;
    }
}
