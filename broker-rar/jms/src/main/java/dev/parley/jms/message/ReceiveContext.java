package dev.parley.jms.message;

import dev.parley.jms.destination.Temporary;
import dev.parley.jms.support.JmsErrors;
import org.jspecify.annotations.Nullable;

/**
 * What a received message needs from whoever received it.
 *
 * @param owner of the temporary destinations that its headers may name
 */
public record ReceiveContext(
        AllowedClasses classes, JmsErrors.Action acknowledgement, Temporary.@Nullable Owner owner) {}
