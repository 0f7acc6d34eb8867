package dev.parley.engine.catalog.object;

import java.util.List;

/**
 * The master key, as it is stored: only encrypted.
 *
 * @param underKeyFile the key, encrypted under the key file's
 * @param underPasswords the key, encrypted under each of its passwords
 * @param secret the secret from which dialog keys are derived, encrypted under the master key. It stays the same when
 *     the master key changes
 */
public record MasterKey(int id, String underKeyFile, List<String> underPasswords, String secret)
        implements CatalogObject {

    public MasterKey {
        underPasswords = List.copyOf(underPasswords);
    }

    @Override
    public String toString() {
        return "the master key";
    }
}
