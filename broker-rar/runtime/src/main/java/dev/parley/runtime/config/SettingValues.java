package dev.parley.runtime.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.parley.engine.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A broker's settings as text.
 *
 * @param own those that were given
 * @param all those, and the ones from outside
 */
public record SettingValues(NamedValues own, NamedValues all) {

    /**
     * The values to use for two settings that exclude each other. If either was given, the system properties and the
     * environment are ignored for both.
     */
    public NamedValues either(String one, String other) {
        return own.text(one).isPresent() || own.text(other).isPresent() ? own : all;
    }

    /** A secret setting's value, or the first line of the file that the setting {@code <name>File} names. */
    public Optional<String> secret(String name) {
        String fileSetting = name + "File";
        NamedValues values = either(name, fileSetting);
        String file = values.text(fileSetting).orElse(null);
        if (file == null) {
            return values.text(name);
        }
        if (values.text(name).isPresent()) {
            throw values.wrong(fileSetting, "is set, and so is '" + name + "'. Remove one of them");
        }
        try {
            String secret = TextFiles.decode(Files.readAllBytes(Path.of(file)), UTF_8)
                    .lines()
                    .findFirst()
                    .orElseThrow(() -> values.wrong(
                            fileSetting,
                            "is " + file + ", which holds no text. Put the " + name + " on its first line"));
            if (TextFiles.indexOfUndecoded(secret) >= 0 || secret.contains("\0")) {
                throw values.wrong(
                        fileSetting, "is " + file + ", whose first line is not text in UTF-8. Save it as UTF-8");
            }
            return Optional.of(secret);
        } catch (IOException e) {
            throw values.wrong(
                    fileSetting, "is " + file + ", which cannot be read: " + e + ". Check its path and permissions");
        }
    }
}
