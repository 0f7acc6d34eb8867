package dev.parley.tsql.definition;

import dev.parley.tsql.syntax.Notice;
import java.util.List;

/**
 * What a deployment takes from one script. Immutable.
 *
 * @param fileName tells one application's script from another's
 * @param fingerprint covers statements and comments, but not layout, line ends or encoding
 * @param passedOver what the script has besides
 * @param toPort what it relies on that Parley cannot run
 */
public record DefinitionScript(
        String fileName,
        String fingerprint,
        List<Definition> statements,
        List<Notice> passedOver,
        List<Notice> toPort) {}
