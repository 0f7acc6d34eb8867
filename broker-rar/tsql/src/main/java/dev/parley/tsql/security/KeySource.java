package dev.parley.tsql.security;

import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.vault.PrivateFiles;
import dev.parley.tsql.definition.TextDigest;
import dev.parley.tsql.keys.Credential;
import dev.parley.tsql.syntax.ScriptEnvironment;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A FILE or a BINARY that a statement names. It is read when the statement runs. */
final class KeySource {

    private static final int MOST_BYTES = 1 << 20;

    private final ScriptPosition at;
    private final boolean isFile;
    private final String text;
    private final ScriptEnvironment surroundings;

    private KeySource(ScriptPosition at, boolean isFile, String text, ScriptEnvironment surroundings) {
        this.at = at;
        this.isFile = isFile;
        this.text = text;
        this.surroundings = surroundings;
    }

    /** Reads the clause, from the word FILE or BINARY. */
    static KeySource read(Tokens tokens) {
        boolean isFile = tokens.oneOf("FILE =", "BINARY =").startsWith("FILE");
        return new KeySource(
                tokens.at(),
                isFile,
                isFile
                        ? tokens.string()
                        : tokens.expect(Token.Kind.BINARY, "0x and hexadecimal digits")
                                .text(),
                tokens.surroundings());
    }

    boolean isFile() {
        return isFile;
    }

    /** A hash of the clause's text, by which a deployment sees a change without reading the file. */
    String digest() {
        return TextDigest.of(text);
    }

    Credential load(@Nullable Password password) {
        return at.get(() -> Credential.read(toString(), content(), Password.textOf(password)));
    }

    /** Writes a new file, and never replaces one. A file that is not secret may exist already with the same content. */
    void write(byte[] content, boolean secret) {
        try {
            Path file = surroundings.path(text);
            if (secret) {
                PrivateFiles.create(file, content);
            } else if (!Files.isRegularFile(file) || !Arrays.equals(content(), content)) {
                Files.write(file, content, StandardOpenOption.CREATE_NEW);
            }
        } catch (FileAlreadyExistsException e) {
            throw at.error(
                    SqlErrorNumber.CANNOT_WRITE_FILE,
                    "The file " + text + " exists, and is not overwritten. Remove it, or name another.");
        } catch (IOException | InvalidPathException e) {
            throw at.error(
                    SqlErrorNumber.CANNOT_WRITE_FILE,
                    "The file " + text + " cannot be written: " + e + ". Check its directory and permissions.");
        }
    }

    private byte[] content() {
        if (!isFile) {
            return HexFormat.of().parseHex((text.length() % 2 == 0 ? "" : "0") + text.substring(2));
        }
        try (InputStream file = Files.newInputStream(surroundings.path(text))) {
            return file.readNBytes(MOST_BYTES);
        } catch (IOException | InvalidPathException e) {
            throw at.error(
                    ErrorNumber.BAD_CERTIFICATE,
                    "The file " + text + " cannot be read: " + e + ". Check its path and permissions.");
        }
    }

    @Override
    public String toString() {
        return isFile ? "The file " + text : "The BINARY value";
    }
}
