package dev.parley.jms.message;

import dev.parley.jms.destination.Temporary;
import dev.parley.jms.support.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What a received message needs from whoever received it.
 *
 * @param owner of the temporary destinations that its headers may name
 */
public record Recipient(AllowedClasses classes, Errors.Action acknowledgement, Temporary.@Nullable Owner owner) {}
