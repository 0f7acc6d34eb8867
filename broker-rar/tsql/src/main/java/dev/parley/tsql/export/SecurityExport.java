package dev.parley.tsql.export;

import dev.parley.engine.catalog.Access;
import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.name.QualifiedName;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.Permission;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.tsql.definition.TextDigest;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.Stream;

/** The routing and security part of a {@link CatalogExport}. Each secret is written as a script variable. */
final class SecurityExport {

    /**
     * A placeholder for the dollar sign of those variables, so that it is not escaped with the others. No name holds
     * it.
     */
    static final char VARIABLE = '\0';

    private final Catalog catalog;
    private final Access access;
    private final long now;
    private final Map<String, String> statements;

    SecurityExport(Catalog catalog, long now, Map<String, String> statements) {
        this.catalog = catalog;
        this.now = now;
        this.statements = statements;
        access = catalog.access();
    }

    /**
     * Adds the master key, the principals and the certificates, which come first because other objects refer to them.
     */
    void addIdentities() {
        catalog.masterKey()
                .ifPresent(key -> put(
                        "master key",
                        "CREATE MASTER KEY"
                                + (key.underPasswords().isEmpty()
                                        ? ""
                                        : " ENCRYPTION BY PASSWORD = " + variable("MASTER_KEY_PASSWORD"))));
        own(Principal.class)
                .sorted(Comparator.comparing(Principal::kind).reversed())
                .forEach(this::principal);
        own(Certificate.class).forEach(this::certificate);
    }

    /**
     * Adds the routes, the endpoint, bindings, owners and permissions, which come last because they refer to other
     * objects.
     */
    void addRest() {
        if (catalog.routes().find(Route.AUTO_CREATED_LOCAL.name()).isEmpty()) {
            put(
                    "the absence of route " + Route.AUTO_CREATED_LOCAL.name(),
                    "DROP ROUTE " + Route.AUTO_CREATED_LOCAL.name());
        }
        own(Route.class).forEach(this::route);
        own(BrokerEndpoint.class).forEach(this::endpoint);
        own(RemoteServiceBinding.class)
                .forEach(binding -> put(
                        "remote service binding " + binding.name(),
                        "CREATE REMOTE SERVICE BINDING %s TO SERVICE N%s WITH USER = %s%s"
                                .formatted(
                                        binding.name(),
                                        QualifiedName.literal(binding.service()),
                                        nameOf(binding.user()),
                                        binding.anonymous() ? ", ANONYMOUS = ON" : "")));
        Map<Securable, String> names = new HashMap<>();
        for (CatalogObject object : catalog.definitions().objects()) {
            names.put(Securable.of(object), Securable.sql(object));
            if (access.ownerOf(object) != Principal.OWNER_ID) {
                put(
                        "the owner of " + Securable.sql(object),
                        "ALTER AUTHORIZATION ON " + Securable.sql(object) + " TO " + nameOf(access.ownerOf(object)));
            }
        }
        own(Principal.class).filter(user -> user.kind() == Principal.Kind.USER).forEach(this::connect);
        own(Grant.class)
                .filter(grant -> !isUsersConnect(grant))
                .forEach(grant ->
                        grant(grant, grant.on().equals(Securable.DATABASE) ? "" : " ON " + names.get(grant.on())));
    }

    private void principal(Principal principal) {
        Integer login = principal.login();
        String password =
                principal.passwordHash() == null ? "" : " WITH PASSWORD = " + variable("PASSWORD", principal.name());
        String without = principal.kind() == Principal.Kind.USER && password.isEmpty() ? " WITHOUT LOGIN" : "";
        put(
                principal.toString(),
                "CREATE " + principal.kind() + " " + principal.name()
                        + (login == null ? without : " FOR LOGIN " + nameOf(login)) + password
                        + (principal.disabled() ? "; ALTER LOGIN " + principal.name() + " DISABLE" : ""));
    }

    private void certificate(Certificate certificate) {
        Name name = certificate.name();
        String password = variable("KEY_PASSWORD", name);
        String key = "\n    WITH PRIVATE KEY (FILE = " + variable("KEY_FILE", name) + ", DECRYPTION BY PASSWORD = "
                + password + (certificate.keyNeedsPassword() ? ", ENCRYPTION BY PASSWORD = " + password : "") + ")";
        put(
                certificate.toString(),
                "CREATE CERTIFICATE " + name + " FROM BINARY = 0x"
                        + HexFormat.of().withUpperCase().formatHex(certificate.der())
                        + (certificate.hasPrivateKey() ? key : "")
                        + (certificate.active() ? "" : " ACTIVE FOR BEGIN_DIALOG = OFF"));
    }

    private void route(Route route) {
        String service = route.service();
        String instance = route.instance();
        String clauses = (service == null ? "" : "SERVICE_NAME = N" + QualifiedName.literal(service) + ", ")
                + (instance == null ? "" : "BROKER_INSTANCE = N" + QualifiedName.literal(instance) + ", ")
                + (route.expiresAt() == Route.NEVER
                        ? ""
                        : "LIFETIME = " + Math.max(1, (route.expiresAt() - now) / 1000) + ", ")
                + "ADDRESS = N" + QualifiedName.literal(route.address());
        boolean first = route.name().equals(Route.AUTO_CREATED_LOCAL.name());
        if (!first || !clauses.equals("ADDRESS = N'LOCAL'")) {
            put("route " + route.name(), (first ? "ALTER" : "CREATE") + " ROUTE " + route.name() + " WITH " + clauses);
        }
    }

    private void endpoint(BrokerEndpoint listener) {
        String ip = listener.ip();
        Integer certificate = listener.certificate();
        put(
                "endpoint " + listener.name(),
                "CREATE ENDPOINT %s STATE = %s AS TCP (LISTENER_PORT = %s%s) FOR SERVICE_BROKER (%sENCRYPTION = %s, MESSAGE_FORWARDING = %s, MESSAGE_FORWARD_SIZE = %s)"
                        .formatted(
                                listener.name(),
                                listener.state(),
                                listener.port(),
                                ip == null
                                        ? ""
                                        : ", LISTENER_IP = (" + (ip.contains(":") ? QualifiedName.literal(ip) : ip)
                                                + ")",
                                certificate == null
                                        ? ""
                                        : "AUTHENTICATION = CERTIFICATE "
                                                + catalog.certificates()
                                                        .get(certificate)
                                                        .name() + ", ",
                                listener.encryption(),
                                listener.forwarding() ? "ENABLED" : "DISABLED",
                                listener.forwardMegabytes()));
    }

    /** CREATE USER grants CONNECT, so only its absence needs a statement. */
    private void connect(Principal user) {
        if (own(Grant.class).noneMatch(grant -> grant.principal() == user.id() && isConnect(grant))) {
            put("permission CONNECT for " + user.name(), "REVOKE CONNECT FROM " + user.name());
        }
    }

    private boolean isUsersConnect(Grant grant) {
        return isConnect(grant)
                && !grant.denied()
                && own(Principal.class)
                        .anyMatch(user -> user.id() == grant.principal() && user.kind() == Principal.Kind.USER);
    }

    private static boolean isConnect(Grant grant) {
        return grant.permission() == Permission.CONNECT && grant.on().equals(Securable.DATABASE);
    }

    private void grant(Grant grant, String on) {
        String what = grant.permission().sql() + on;
        put(
                "permission " + what + " for " + nameOf(grant.principal()),
                (grant.denied() ? "DENY " : "GRANT ") + what + " TO " + nameOf(grant.principal()));
    }

    private <T extends CatalogObject> Stream<T> own(Class<T> kind) {
        return catalog.definitions().all(kind).stream().filter(object -> !object.isBuiltIn());
    }

    private String nameOf(int principal) {
        return QualifiedName.quote(access.nameOf(principal));
    }

    private void put(String object, String statement) {
        statements.put(object, statement + ";");
    }

    private static String variable(String prefix, Name name) {
        String plain = name.text().replaceAll("\\W", "_");
        return variable(prefix + "_" + plain
                + (plain.equals(name.text())
                        ? ""
                        : "_" + TextDigest.of(name.text()).substring(0, 6)));
    }

    private static String variable(String name) {
        return "N'" + VARIABLE + "(" + name + ")'";
    }
}
