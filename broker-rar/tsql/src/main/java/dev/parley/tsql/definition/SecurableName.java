package dev.parley.tsql.definition;

import dev.parley.engine.catalog.edit.Draft;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.tsql.syntax.ScriptError;
import dev.parley.tsql.syntax.ScriptPosition;
import dev.parley.tsql.syntax.Tokens;
import java.util.Locale;
import java.util.Optional;

/** The object that a GRANT or an AUTHORIZATION is about. A name with a schema is kept in its quoted T-SQL form. */
public record SecurableName(ScriptPosition at, Securable.Kind kind, String name) {

    public static SecurableName database(ScriptPosition at) {
        return new SecurableName(at, Securable.Kind.DATABASE, "");
    }

    /** Reads {@code CLASS::name}, or the name of a queue. Empty for a class that Parley does not have. */
    public static Optional<SecurableName> read(Tokens tokens) {
        ScriptPosition at = tokens.at();
        for (Securable.Kind kind : Securable.Kind.values()) {
            if (tokens.take(kind.sql() + " ::") || (kind == Securable.Kind.USER && tokens.take("LOGIN ::"))) {
                return Optional.of(read(tokens, at, kind));
            }
        }
        boolean foreign = !tokens.take("OBJECT ::")
                && (tokens.peek(1).isAny("::")
                        || (tokens.peek(2).isAny("::") && !tokens.peek(1).isAny("TO", "FROM")));
        return foreign ? Optional.empty() : Optional.of(read(tokens, at, Securable.Kind.QUEUE));
    }

    private static SecurableName read(Tokens tokens, ScriptPosition at, Securable.Kind kind) {
        boolean qualified = kind == Securable.Kind.QUEUE || kind == Securable.Kind.XML_SCHEMA_COLLECTION;
        String name = qualified ? tokens.qualifiedName().toString() : tokens.name();
        return kind == Securable.Kind.DATABASE ? database(at) : new SecurableName(at, kind, name);
    }

    public boolean isDatabase() {
        return kind == Securable.Kind.DATABASE;
    }

    /** A key that is equal for two names of the same object. */
    public String key() {
        boolean exact = kind == Securable.Kind.MESSAGE_TYPE
                || kind == Securable.Kind.CONTRACT
                || kind == Securable.Kind.SERVICE
                || kind == Securable.Kind.TOPIC;
        return (kind.sql().toLowerCase(Locale.ROOT) + " " + (exact ? name : name.toLowerCase(Locale.ROOT))).strip();
    }

    public Securable in(Draft draft) {
        return isDatabase() ? Securable.DATABASE : Securable.of(object(draft));
    }

    public boolean exists(Draft draft) {
        try {
            in(draft);
            return true;
        } catch (ScriptError missing) {
            return false;
        }
    }

    CatalogObject object(Draft draft) {
        return at.get(() -> switch (kind) {
            case MESSAGE_TYPE -> draft.messageTypes().get(name);
            case CONTRACT -> draft.contracts().get(name);
            case SERVICE -> draft.services().get(name);
            case QUEUE -> draft.queues().get(QualifiedName.parse(name));
            case XML_SCHEMA_COLLECTION -> draft.schemaCollections().get(QualifiedName.parse(name));
            case ROUTE -> draft.routing().routes().get(new Name(name));
            case REMOTE_SERVICE_BINDING -> draft.routing().bindings().get(new Name(name));
            case ENDPOINT -> draft.routing().endpoints().get(new Name(name));
            case CERTIFICATE -> draft.keys().certificates().get(new Name(name));
            case USER -> draft.principals().named(new Name(name));
            case TOPIC -> draft.topic(name);
            case DATABASE -> throw new IllegalStateException("Bug: the database is no object");
        });
    }
}
