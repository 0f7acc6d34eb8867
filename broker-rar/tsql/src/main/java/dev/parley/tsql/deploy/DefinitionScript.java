package dev.parley.tsql.deploy;

import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.syntax.Notice;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.List;
import java.util.Map;

/**
 * What a deployment takes from one script. Immutable.
 *
 * @param fileName tells one application's script from another's
 * @param fingerprint covers statements and comments, but not layout, line ends or encoding
 * @param databases the database that each statement was written for, by its position, where the script names one
 * @param passedOver a notice for each statement that is not applied
 * @param toPort a notice for each thing that Parley cannot run, and that a person must port
 */
public record DefinitionScript(
        String fileName,
        String fingerprint,
        List<Definition> statements,
        Map<ScriptPosition, String> databases,
        List<Notice> passedOver,
        List<Notice> toPort) {}
