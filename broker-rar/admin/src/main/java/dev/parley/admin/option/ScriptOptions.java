package dev.parley.admin.option;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.admin.terminal.ClientEnvironment;
import dev.parley.admin.terminal.InputLines;
import dev.parley.tsql.syntax.ScriptVariables;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say how scripts are read: their encoding, and the values of their {@code $(variables)}. */
public final class ScriptOptions {

    /** Replaces picocli's converter, which reports an unknown encoding as a Java exception. */
    static final class Encoding implements ITypeConverter<Charset> {
        @Override
        public Charset convert(String name) {
            try {
                return Charset.forName(name);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(
                        "'" + name + "' is no encoding. Give a name such as windows-1251, Shift_JIS or UTF-16LE.");
            }
        }
    }

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            converter = Encoding.class,
            description = "The encoding of scripts that have no byte order mark, such as windows-1252. Default: UTF-8.")
    private Charset encoding = UTF_8;

    @Option(
            names = {"-v", "--var", "-D"},
            paramLabel = "NAME=VALUE",
            description = "Sets $$(NAME). Otherwise it comes from a system property or the environment.")
    private Map<String, String> values = new HashMap<>();

    public String text(ClientEnvironment environment, String file) {
        return environment.script(file, encoding);
    }

    public InputLines input(ClientEnvironment environment) {
        return new InputLines(environment, encoding);
    }

    public ScriptVariables variables(ClientEnvironment environment) {
        return new ScriptVariables(values, environment);
    }
}
