package dev.parley.tsql.security;

import dev.parley.BrokerException;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.error.ErrorNumber;
import dev.parley.engine.vault.KeyChanges;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.Drop;
import dev.parley.tsql.definition.OptionList;
import dev.parley.tsql.definition.OwnerDefinition;
import dev.parley.tsql.definition.TextDigest;
import dev.parley.tsql.keys.EncryptedKeys;
import dev.parley.tsql.keys.SelfSignedCertificate;
import dev.parley.tsql.syntax.SqlErrorNumber;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import dev.parley.tsql.value.Dates;
import java.security.PrivateKey;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the statements on the master key and on certificates, from the word after the noun. */
public final class KeyParser {

    private static final String BY_PASSWORD = "ENCRYPTION BY PASSWORD";

    private final Tokens tokens;
    private final Token verb;
    private final OptionList options;

    public KeyParser(Tokens tokens, Token verb) {
        this.tokens = tokens;
        this.verb = verb;
        options = new OptionList(tokens);
    }

    /** CREATE, ALTER, OPEN or DROP. */
    public SecurityStatement masterKey() {
        return switch (verb.key()) {
            case "CREATE" ->
                SecurityStatement.of(new MasterKeyDefinition(
                        verb.at(), tokens.take(BY_PASSWORD) ? Password.read(tokens, true) : null));
            case "ALTER" -> alterMasterKey();
            case "OPEN" -> {
                Password password = password("DECRYPTION BY PASSWORD", false);
                yield new SecurityStatement.Use(
                        (draft, context) -> context.keys(draft).open(password.text()));
            }
            default ->
                SecurityStatement.of(new Drop(
                        verb.at(),
                        MasterKeyDefinition.SUBJECT,
                        draft -> draft.keys()
                                .dropMasterKey(draft.keys()
                                        .masterKey()
                                        .orElseThrow(() -> new BrokerException(
                                                ErrorNumber.NOT_FOUND, "There is no master key to drop.")))));
        };
    }

    /** CREATE, ALTER, BACKUP or DROP. */
    public SecurityStatement certificate() {
        if (verb.isAny("DROP")) {
            return SecurityDropParser.read(
                    tokens,
                    verb.at(),
                    Definition.Kind.CERTIFICATE,
                    draft -> draft.keys().certificates(),
                    (draft, certificate) -> draft.keys().dropCertificate(certificate));
        }
        Name name = new Name(tokens.name());
        return switch (verb.key()) {
            case "CREATE" -> createCertificate(name);
            case "ALTER" -> alterCertificate(name);
            default -> backup(name);
        };
    }

    private SecurityStatement alterMasterKey() {
        Unsupported.refuse(
                tokens,
                "DROP ENCRYPTION BY SERVICE MASTER KEY",
                "The broker opens its master key with the key file. Protect that file.");
        Unsupported.refuse(
                tokens,
                "FORCE",
                "It would lose keys. Run OPEN MASTER KEY first, or drop the certificates and the key.");
        if (tokens.take("ADD ENCRYPTION BY SERVICE MASTER KEY")) {
            return new SecurityStatement.Edit(
                    (draft, context) -> context.keys(draft).encryptByKeyFile());
        }
        String action = tokens.oneOf("REGENERATE WITH", "ADD", "DROP");
        Password password = password(BY_PASSWORD, true);
        return new SecurityStatement.Edit((draft, context) -> {
            switch (action) {
                case "ADD" -> context.keys(draft).addPassword(password.text());
                case "DROP" -> context.keys(draft).dropPassword(password.text());
                default -> context.keys(draft).regenerate(password.text());
            }
        });
    }

    private SecurityStatement createCertificate(Name name) {
        Optional<CatalogChange> owner = OwnerDefinition.clause(tokens, Securable.Kind.CERTIFICATE, name.text());
        CertificateDefinition.Origin origin;
        KeyClause key;
        if (tokens.take("FROM")) {
            Stream.of("ASSEMBLY", "EXECUTABLE")
                    .forEach(other -> Unsupported.refuse(tokens, other, "Give FILE or BINARY."));
            KeySource source = KeySource.read(tokens);
            origin = new CertificateDefinition.Loaded(source);
            options.put(CertificateDefinition.ORIGIN, source::digest);
            key = with().key();
        } else {
            key = new KeyClause(null, null, tokens.take(BY_PASSWORD) ? Password.read(tokens, true) : null);
            SelfSignedCertificate wanted = selfSigned();
            origin = new CertificateDefinition.Generated(wanted);
            options.put(
                    CertificateDefinition.ORIGIN,
                    () -> TextDigest.of(wanted.subject() + "\0" + wanted.start() + "\0" + wanted.expiry()));
        }
        if (key != null) {
            options.put(CertificateDefinition.KEY, () -> "GIVEN");
        }
        if (tokens.take(CertificateDefinition.ACTIVE)) {
            options.put(CertificateDefinition.ACTIVE, options::onOff);
        }
        return SecurityStatement.of(new CertificateDefinition(verb.at(), name, options.values(), origin, key), owner);
    }

    private SelfSignedCertificate selfSigned() {
        tokens.expect("WITH");
        OptionList fields = new OptionList(tokens);
        fields.each(
                field -> fields.put(field, () -> fields.assigned(tokens::string)),
                "SUBJECT",
                "START_DATE",
                "EXPIRY_DATE");
        Map<String, String> given = fields.values();
        return new SelfSignedCertificate(
                given.getOrDefault("SUBJECT", ""), date(given.get("START_DATE")), date(given.get("EXPIRY_DATE")));
    }

    private SecurityStatement alterCertificate(Name name) {
        if (tokens.take("WITH " + CertificateDefinition.ACTIVE)) {
            options.put(CertificateDefinition.ACTIVE, options::onOff);
            return SecurityStatement.of(new CertificateDefinition(verb.at(), name, options.values(), null, null));
        }
        if (tokens.take("REMOVE PRIVATE KEY")) {
            return new SecurityStatement.Edit((draft, context) -> draft.keys()
                    .alterCertificate(draft.keys().certificates().get(name).withKey(null, false)));
        }
        tokens.expect("WITH PRIVATE KEY");
        KeyClause key = KeyClause.read(tokens);
        KeySource source = key.source();
        return new SecurityStatement.Edit((draft, context) -> {
            Certificate certificate = draft.keys().certificates().get(name);
            KeyChanges keys = context.keys(draft);
            key.store(
                    keys,
                    certificate,
                    source == null
                            ? keys.privateKey(certificate, Password.textOf(key.decryption()))
                            : source.load(key.decryption()).privateKey());
        });
    }

    private SecurityStatement backup(Name name) {
        tokens.expect("TO");
        if (!tokens.is("FILE")) {
            throw tokens.expected("FILE");
        }
        KeySource file = KeySource.read(tokens);
        With with = with();
        KeyClause key = with.key();
        if (key == null && !with.pfx()) {
            return new SecurityStatement.Use((draft, context) ->
                    file.write(draft.keys().certificates().get(name).der(), false));
        }
        KeySource keyFile = key == null ? null : key.source();
        Password password = key == null ? null : key.encryption();
        if (key == null
                || password == null
                || with.pfx() == (keyFile != null)
                || (keyFile != null && !keyFile.isFile())) {
            throw verb.at()
                    .error(
                            SqlErrorNumber.SYNTAX,
                            "A private key is backed up WITH PRIVATE KEY (FILE = '...', ENCRYPTION BY PASSWORD = '...'), or WITH FORMAT = 'PFX', PRIVATE KEY (ENCRYPTION BY PASSWORD = '...').");
        }
        return new SecurityStatement.Use((draft, context) -> {
            Certificate certificate = draft.keys().certificates().get(name);
            PrivateKey secret = context.keys(draft).privateKey(certificate, Password.textOf(key.decryption()));
            if (keyFile == null) {
                file.write(EncryptedKeys.writePkcs12(certificate.x509(), secret, password.text()), true);
            } else {
                byte[] pem = EncryptedKeys.writePkcs8(secret, password.text());
                file.write(certificate.der(), false);
                keyFile.write(pem, true);
            }
        });
    }

    private record With(boolean pfx, @Nullable KeyClause key) {}

    private With with() {
        if (!tokens.take("WITH")) {
            return new With(false, null);
        }
        boolean pfx = tokens.take("FORMAT =");
        if (pfx) {
            if (!tokens.peek().content().equalsIgnoreCase("PFX")) {
                throw tokens.expected("'PFX'");
            }
            tokens.string();
            if (!tokens.take(",")) {
                return new With(true, null);
            }
        }
        tokens.expect(CertificateDefinition.KEY);
        return new With(pfx, KeyClause.read(tokens));
    }

    private Password password(String words, boolean protects) {
        tokens.expect(words);
        return Password.read(tokens, protects);
    }

    private static @Nullable Instant date(@Nullable String text) {
        return text == null ? null : Dates.parse(text, 0).toInstant(ZoneOffset.UTC);
    }
}
