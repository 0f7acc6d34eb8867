package dev.parley.tsql.syntax;

/** Something that a script's author should know, and that does not stop the script. */
public record Notice(ScriptPosition at, String text) {

    @Override
    public String toString() {
        return at + ": " + text;
    }
}
