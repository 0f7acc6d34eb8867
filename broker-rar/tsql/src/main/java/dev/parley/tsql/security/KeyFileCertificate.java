package dev.parley.tsql.security;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.keys.Credential;
import dev.parley.tsql.keys.SelfSignedCertificate;
import java.time.Instant;

/**
 * What an endpoint presents in place of Windows authentication. That lets in the instances that run under one account.
 * This certificate is the same for all brokers with one key file, which by default are those of one account too.
 */
final class KeyFileCertificate {
    static final Name NAME = new Name("ParleyKeyFile");

    private static final SelfSignedCertificate WANTED =
            new SelfSignedCertificate(NAME.text(), Instant.EPOCH, Instant.parse("2200-01-01T00:00:00Z"));

    private KeyFileCertificate() {}

    /** Also creates the master key if there is none, since the private key must be under it. */
    static void createIfMissing(Draft draft, DefinitionContext context) {
        if (draft.keys().certificates().find(NAME).isPresent()) {
            return;
        }
        Credential credential = Credential.read(
                "The key file's certificate",
                context.sharedSecret(
                        ".endpoint",
                        () -> WANTED.generate(Instant.ofEpochMilli(context.now()))
                                .toPem()),
                null);
        if (draft.keys().masterKey().isEmpty()) {
            context.keys(draft).createMasterKey(null);
        }
        draft.keys().createCertificate(NAME, Principal.OWNER_ID, credential.certificate());
        // Inactive, so that it is never chosen to secure a dialog of one of dbo's services.
        context.keys(draft)
                .setPrivateKey(draft.keys().certificates().get(NAME).withActive(false), credential.privateKey(), null);
    }
}
