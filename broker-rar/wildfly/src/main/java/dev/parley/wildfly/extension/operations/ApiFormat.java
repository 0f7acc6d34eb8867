package dev.parley.wildfly.extension.operations;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jboss.as.controller.AttributeDefinition;
import org.jboss.as.controller.OperationContext;
import org.jboss.as.controller.OperationDefinition;
import org.jboss.as.controller.OperationFailedException;
import org.jboss.dmr.ModelNode;

/** Translates between the management model and Parley's HTTP API. One writes {@code dry-run}, and the other {@code dryRun}. */
final class ApiFormat {
    private static final Pattern HYPHEN = Pattern.compile("-([a-z])");
    private static final Pattern CAPITAL = Pattern.compile("(?<=[a-z])[A-Z]");

    /** What a request has beside its parameters. */
    private static final Set<String> ENVELOPE = Set.of("operation", "address", "operation-headers", "json.pretty");

    private ApiFormat() {}

    /** The server ignores a parameter that is not declared. This refuses it, since a misspelt filter would choose every message. */
    static Map<String, String> arguments(OperationContext context, OperationDefinition definition, ModelNode operation)
            throws OperationFailedException {
        Map<String, String> arguments = new HashMap<>();
        Set<String> known = new TreeSet<>();
        for (AttributeDefinition parameter : definition.getParameters()) {
            known.add(parameter.getName());
            ModelNode value = parameter.resolveModelAttribute(context, operation);
            if (value.isDefined()) {
                arguments.put(argumentName(parameter), value.asString());
            }
        }
        for (String name : operation.keys()) {
            if (operation.hasDefined(name) && !known.contains(name) && !ENVELOPE.contains(name)) {
                throw new OperationFailedException("The operation '%s' has no parameter '%s'. Use one of %s."
                        .formatted(definition.getName(), name, known));
            }
        }
        return arguments;
    }

    static String argumentName(AttributeDefinition parameter) {
        return HYPHEN.matcher(parameter.getName())
                .replaceAll(letter -> letter.group(1).toUpperCase(Locale.ROOT));
    }

    static ModelNode result(String json) {
        return translated(ModelNode.fromJSONString(json));
    }

    private static ModelNode translated(ModelNode value) {
        ModelNode result = new ModelNode();
        switch (value.getType()) {
            case OBJECT -> {
                result.setEmptyObject();
                for (String name : value.keys()) {
                    result.get(CAPITAL.matcher(name)
                                    .replaceAll(letter -> "-" + letter.group().toLowerCase(Locale.ROOT)))
                            .set(translated(value.get(name)));
                }
            }
            case LIST -> {
                result.setEmptyList();
                value.asList().forEach(item -> result.add(translated(item)));
            }
            case INT, BIG_INTEGER -> result.set(value.asLong());
            default -> result.set(value);
        }
        return result;
    }
}
