package dev.parley.tsql.security;

import static java.util.Objects.requireNonNull;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.keys.Credential;
import dev.parley.tsql.keys.SelfSignedCertificate;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.SqlErrorNumber;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * CREATE CERTIFICATE, or ALTER CERTIFICATE WITH ACTIVE FOR BEGIN_DIALOG. A deployment opens the files only if the
 * certificate is missing or the statement has changed, so they can be deleted once they are loaded.
 *
 * @param origin null for ALTER
 * @param key null if the private key is not wanted
 */
record CertificateDefinition(
        ScriptPosition at,
        Name name,
        Map<String, String> options,
        @Nullable Origin origin,
        @Nullable KeyClause key) implements OptionDefinition {

    static final String ACTIVE = "ACTIVE FOR BEGIN_DIALOG";
    static final String ORIGIN = "FROM";
    static final String KEY = "PRIVATE KEY";

    /** Where the certificate comes from. */
    sealed interface Origin {}

    record Loaded(KeySource source) implements Origin {}

    record Generated(SelfSignedCertificate wanted) implements Origin {}

    @Override
    public Subject subject() {
        return Subject.of(Kind.CERTIFICATE, name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.keys().certificates().find(name).map(Certificate::id);
    }

    @Override
    public boolean creates() {
        return origin != null;
    }

    @Override
    public Map<String, String> defaults() {
        return Map.of(ACTIVE, "ON");
    }

    @Override
    public Map<String, String> actual(Draft draft) {
        return Map.of(ACTIVE, in(draft).active() ? "ON" : "OFF");
    }

    @Override
    public void create(Draft draft, DefinitionContext context, Map<String, String> values) {
        draft.keys()
                .createCertificate(name, Principal.OWNER_ID, credential(context).certificate());
        set(draft, context, values);
    }

    @Override
    public void set(Draft draft, DefinitionContext context, Map<String, String> changes) {
        if (changes.containsKey(ORIGIN) && !describes(in(draft).x509(), context)) {
            throw at.error(
                    SqlErrorNumber.CONFLICT,
                    "Certificate " + name
                            + " exists, and is not the one that this statement gives. A certificate cannot change: create the new one under another name.");
        }
        if (changes.containsKey(KEY) && key != null && !in(draft).hasPrivateKey()) {
            KeySource apart = key.source();
            key.store(
                    context.keys(draft),
                    in(draft),
                    (apart == null ? credential(context) : apart.load(key.decryption())).privateKey());
        }
        if (changes.containsKey(ACTIVE)) {
            draft.keys().alterCertificate(in(draft).withActive("ON".equals(changes.get(ACTIVE))));
        }
    }

    @Override
    public Optional<String> warning(DefinitionContext context) {
        return Optional.ofNullable(origin)
                .map(unused -> credential(context).certificate().getNotAfter().toInstant())
                .filter(expiry -> expiry.toEpochMilli() < context.now())
                .map(expiry -> "Certificate " + name + " is created, but it expired at " + expiry
                        + ", so no connection or dialog can use it. Replace it with one that has a later EXPIRY_DATE.");
    }

    private boolean describes(X509Certificate existing, DefinitionContext context) {
        return origin instanceof Generated generated
                ? generated.wanted().describes(existing)
                : credential(context).certificate().equals(existing);
    }

    private Credential credential(DefinitionContext context) {
        return context.once(
                this,
                () -> origin instanceof Generated generated
                        ? generated.wanted().generate(Instant.ofEpochMilli(context.now()))
                        : ((Loaded) requireNonNull(origin)).source().load(key == null ? null : key.decryption()));
    }

    private Certificate in(Draft draft) {
        return draft.keys().certificates().get(name);
    }
}
