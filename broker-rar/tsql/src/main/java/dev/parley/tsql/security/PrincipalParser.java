package dev.parley.tsql.security;

import dev.parley.engine.catalog.Passwords;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.tsql.definition.CatalogChange;
import dev.parley.tsql.definition.Definition;
import dev.parley.tsql.definition.OptionList;
import dev.parley.tsql.definition.OwnerDefinition;
import dev.parley.tsql.definition.SecurableName;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Token;
import dev.parley.tsql.syntax.Tokens;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one statement on a user or a login, from the word after the noun. */
public final class PrincipalParser {

    private static final String OWN_PASSWORD = "Give WITH PASSWORD = '...', or FROM CERTIFICATE name.";

    private @Nullable Password password;

    private final Tokens tokens;
    private final ScriptPosition at;
    private final boolean creates;
    private final boolean drops;
    private final OptionList options;

    public PrincipalParser(Tokens tokens, Token verb) {
        this.tokens = tokens;
        at = verb.at();
        creates = verb.isAny("CREATE");
        drops = verb.isAny("DROP");
        options = new OptionList(tokens);
    }

    public SecurityStatement read(Principal.Kind kind) {
        if (drops) {
            return SecurityDropParser.read(
                    tokens,
                    at,
                    Definition.Kind.valueOf(kind.name()),
                    draft -> draft.principals().of(kind),
                    (draft, principal) -> draft.principals().drop(principal));
        }
        Name name = new Name(tokens.name());
        Optional<CatalogChange> certificate = creates ? source(kind, name) : Optional.empty();
        if (!creates && kind == Principal.Kind.LOGIN && !tokens.is("WITH")) {
            options.put(PrincipalDefinition.STATUS, () -> tokens.oneOf("ENABLE", "DISABLE"));
        } else if (tokens.take("WITH")) {
            do {
                option(kind);
            } while (tokens.take(",") || tokens.is("OLD_PASSWORD"));
        }
        Definition definition = new PrincipalDefinition(at, creates, kind, name, options.values(), password);
        return creates || password == null
                ? SecurityStatement.of(definition, certificate)
                : newPassword(definition, kind, name, password);
    }

    /**
     * Reads what follows the name in a CREATE. Another broker counts as the owner of its certificate, so FROM
     * CERTIFICATE makes the new principal that owner.
     */
    private Optional<CatalogChange> source(Principal.Kind kind, Name name) {
        boolean user = kind == Principal.Kind.USER;
        if (user && tokens.take("WITHOUT LOGIN")) {
            options.put(PrincipalDefinition.LOGIN, () -> "");
        } else if (tokens.takeAny("FOR", "FROM").isPresent()) {
            Stream.of("EXTERNAL PROVIDER", "ASYMMETRIC KEY")
                    .forEach(other -> Unsupported.refuse(tokens, other, OWN_PASSWORD));
            if (!user && tokens.take(PrincipalDefinition.WINDOWS)) {
                options.put(PrincipalDefinition.WINDOWS, () -> "");
            } else if (user && tokens.take("LOGIN")) {
                options.put(PrincipalDefinition.LOGIN, tokens::name);
            } else {
                tokens.expect("CERTIFICATE");
                return Optional.of(new OwnerDefinition(
                        at, new SecurableName(tokens.at(), Securable.Kind.CERTIFICATE, tokens.name()), name));
            }
        }
        return Optional.empty();
    }

    private void option(Principal.Kind kind) {
        Unsupported.refuse(tokens, "NAME", "Create another under the new name.");
        if (tokens.take("PASSWORD")) {
            if (tokens.peek(1).kind() == Token.Kind.BINARY) {
                throw Unsupported.error(tokens.at(), "A HASHED password", OWN_PASSWORD);
            }
            password = Password.read(tokens, true);
            Unsupported.refuse(tokens, "MUST_CHANGE", "Remove the word.");
        } else if (!creates && tokens.take("OLD_PASSWORD")) {
            Password.read(tokens, false);
        } else if (!creates && kind == Principal.Kind.USER && tokens.take("LOGIN")) {
            options.put(PrincipalDefinition.LOGIN, () -> options.assigned(tokens::name));
        } else if (tokens.takeAny("CHECK_POLICY", "CHECK_EXPIRATION").isPresent()) {
            options.onOff();
        } else {
            tokens.oneOf("DEFAULT_SCHEMA", "DEFAULT_DATABASE", "DEFAULT_LANGUAGE");
            options.assigned(tokens::name);
        }
    }

    private static SecurityStatement newPassword(Definition rest, Principal.Kind kind, Name name, Password password) {
        return new SecurityStatement.Edit((draft, context) -> {
            rest.execute(draft, context);
            draft.principals()
                    .alter(draft.principals().of(kind).get(name).withPasswordHash(Passwords.hash(password.text())));
        });
    }
}
