package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.vault.KeyChanges;
import dev.parley.engine.vault.Vault;
import dev.parley.tsql.keys.Credential;
import java.util.IdentityHashMap;
import java.util.function.Supplier;

/** What one run of some statements needs besides the catalog. For one thread. */
public final class DefinitionContext {

    private final long now;
    private final Vault vault;
    private final IdentityHashMap<CatalogChange, Credential> credentials = new IdentityHashMap<>();

    public DefinitionContext(long now, Vault vault) {
        this.now = now;
        this.vault = vault;
    }

    /** When the run started, in epoch milliseconds. */
    public long now() {
        return now;
    }

    /** As {@link Vault#sharedSecret}. */
    public byte[] sharedSecret(String suffix, Supplier<byte[]> maker) {
        return vault.sharedSecret(suffix, maker);
    }

    public KeyChanges keys(Draft draft) {
        return vault.change(draft.keys());
    }

    /**
     * Loads or generates a statement's certificate once. The statement runs again at commit, and must give the same
     * one.
     */
    public Credential once(CatalogChange statement, Supplier<Credential> source) {
        return credentials.computeIfAbsent(statement, first -> source.get());
    }
}
