package dev.parley.engine.catalog.object;

import static dev.parley.engine.catalog.object.Permission.CONNECT;
import static dev.parley.engine.catalog.object.Permission.IMPERSONATE;
import static dev.parley.engine.catalog.object.Permission.PUBLISH;
import static dev.parley.engine.catalog.object.Permission.RECEIVE;
import static dev.parley.engine.catalog.object.Permission.REFERENCES;
import static dev.parley.engine.catalog.object.Permission.SELECT;
import static dev.parley.engine.catalog.object.Permission.SEND;
import static dev.parley.engine.catalog.object.Permission.SUBSCRIBE;

import dev.parley.engine.catalog.name.QualifiedName;
import java.util.EnumSet;
import java.util.Set;

/** Something that has an owner and permissions. The kind is needed because built-in objects share ids. */
public record Securable(Kind kind, int id) {

    public static final Securable DATABASE = new Securable(Kind.DATABASE, 0);

    /** The names are a stored format. */
    public enum Kind {
        DATABASE(DatabaseOptions.class),
        MESSAGE_TYPE(MessageType.class),
        CONTRACT(Contract.class),
        QUEUE(Queue.class),
        SERVICE(Service.class),
        XML_SCHEMA_COLLECTION(SchemaCollection.class),
        ROUTE(Route.class),
        REMOTE_SERVICE_BINDING(RemoteServiceBinding.class),
        ENDPOINT(BrokerEndpoint.class),
        CERTIFICATE(Certificate.class),
        USER(Principal.class),
        TOPIC(Topic.class);

        private final Class<?> type;

        Kind(Class<?> type) {
            this.type = type;
        }

        /** The name as T-SQL writes it. */
        public String sql() {
            return name().replace('_', ' ');
        }

        /** The permissions that can be granted on this kind of object. */
        public Set<Permission> permissions() {
            Set<Permission> all = EnumSet.of(
                    Permission.CONTROL, Permission.ALTER, Permission.TAKE_OWNERSHIP, Permission.VIEW_DEFINITION);
            all.addAll(
                    switch (this) {
                        case DATABASE -> Set.of(CONNECT, REFERENCES, SELECT, PUBLISH, SUBSCRIBE);
                        case TOPIC -> Set.of(PUBLISH, SUBSCRIBE);
                        case MESSAGE_TYPE, CONTRACT, XML_SCHEMA_COLLECTION, CERTIFICATE -> Set.of(REFERENCES);
                        case QUEUE -> Set.of(RECEIVE, REFERENCES, SELECT);
                        case SERVICE -> Set.of(SEND);
                        case ENDPOINT -> Set.of(CONNECT);
                        case USER -> Set.of(IMPERSONATE);
                        case ROUTE, REMOTE_SERVICE_BINDING -> Set.<Permission>of();
                    });
            return all;
        }
    }

    /** An object as GRANT names it, such as {@code SERVICE::[Orders]}. */
    public static String sql(CatalogObject object) {
        Kind kind = of(object).kind();
        String name = switch (kind) {
            case DATABASE -> "[parley]";
            case MESSAGE_TYPE -> QualifiedName.quote(((MessageType) object).name());
            case CONTRACT -> QualifiedName.quote(((Contract) object).name());
            case QUEUE -> ((Queue) object).name().toString();
            case SERVICE -> QualifiedName.quote(((Service) object).name());
            case XML_SCHEMA_COLLECTION -> ((SchemaCollection) object).name().toString();
            case ROUTE -> ((Route) object).name().toString();
            case REMOTE_SERVICE_BINDING ->
                ((RemoteServiceBinding) object).name().toString();
            case ENDPOINT -> ((BrokerEndpoint) object).name().toString();
            case CERTIFICATE -> ((Certificate) object).name().toString();
            case TOPIC -> QualifiedName.quote(((Topic) object).name());
            case USER -> ((Principal) object).name().toString();
        };
        return (kind == Kind.QUEUE ? "OBJECT" : kind.sql()) + "::" + name;
    }

    /** An object with no permissions of its own, such as a priority, counts as the database. */
    public static Securable of(CatalogObject object) {
        for (Kind kind : Kind.values()) {
            if (kind.type.isInstance(object)) {
                return new Securable(kind, object.id());
            }
        }
        return DATABASE;
    }
}
