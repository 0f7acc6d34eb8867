package dev.parley.tsql.syntax;

/**
 * The text between two GO lines, with its {@code $(variables)} filled in.
 *
 * @param repeats the count after GO
 */
public record Batch(String file, int firstLine, String text, int repeats, ScriptEnvironment surroundings) {}
