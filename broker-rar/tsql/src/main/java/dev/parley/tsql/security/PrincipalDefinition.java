package dev.parley.tsql.security;

import dev.parley.engine.catalog.Passwords;
import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.tsql.definition.Definition.Subject;
import dev.parley.tsql.definition.DefinitionContext;
import dev.parley.tsql.syntax.ScriptPosition;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * CREATE or ALTER of a user or a login. The password is not among the options, since those are stored in clear text.
 */
record PrincipalDefinition(
        ScriptPosition at,
        boolean creates,
        Principal.Kind kind,
        Name name,
        Map<String, String> options,
        @Nullable Password password)
        implements OptionDefinition {

    static final String LOGIN = "LOGIN";
    static final String STATUS = "STATUS";
    static final String WINDOWS = "WINDOWS";

    private static final Logger LOG = LoggerFactory.getLogger(PrincipalDefinition.class);

    @Override
    public Subject subject() {
        return Subject.of(Kind.valueOf(kind.name()), name);
    }

    @Override
    public Optional<Integer> id(Draft draft) {
        return draft.principals().of(kind).find(name).map(Principal::id);
    }

    /**
     * Only warns if the password differs. An old script must not undo a change of password, but its author should know.
     */
    @Override
    public void check(Draft draft) {
        Principal principal = draft.principals().of(kind).get(name);
        if (password != null && !Passwords.matches(password.text(), principal.passwordHash())) {
            LOG.warn(
                    "{}: The password of {} is not the script's, and is left as it is. To change it, run ALTER {} ... WITH PASSWORD.",
                    at,
                    principal,
                    kind);
        }
    }

    @Override
    public void create(Draft draft, DefinitionContext context, Map<String, String> values) {
        Integer login = null;
        if (values.containsKey(LOGIN)) {
            login = login(draft, values);
        } else if (kind == Principal.Kind.USER && password == null) {
            login = draft.principals()
                    .of(Principal.Kind.LOGIN)
                    .find(name)
                    .map(Principal::id)
                    .orElse(null);
        }
        draft.principals().create(kind, name, login, password == null ? null : Passwords.hash(password.text()));
    }

    @Override
    public void set(Draft draft, DefinitionContext context, Map<String, String> changes) {
        Principal principal = draft.principals().of(kind).get(name);
        if (changes.containsKey(LOGIN)) {
            principal = principal.withLogin(login(draft, changes));
        }
        if (changes.containsKey(STATUS)) {
            principal = principal.withDisabled("DISABLE".equals(changes.get(STATUS)));
        }
        draft.principals().alter(principal);
    }

    @Override
    public Optional<String> toPort() {
        return Optional.of(
                        "Login " + name
                                + " is FROM WINDOWS, which Parley lacks, so nobody can sign on as it. Give it a password or, for another broker, make it the owner of that broker's certificate.")
                .filter(text -> options.containsKey(WINDOWS));
    }

    private static @Nullable Integer login(Draft draft, Map<String, String> values) {
        String login = OptionDefinition.optional(values, LOGIN);
        return login == null
                ? null
                : draft.principals()
                        .of(Principal.Kind.LOGIN)
                        .get(new Name(login))
                        .id();
    }
}
