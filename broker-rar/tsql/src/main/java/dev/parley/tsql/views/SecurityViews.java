package dev.parley.tsql.views;

import static java.util.Objects.requireNonNullElse;

import dev.parley.engine.catalog.Catalog;
import dev.parley.engine.catalog.name.Name;
import dev.parley.engine.catalog.object.BrokerEndpoint;
import dev.parley.engine.catalog.object.CatalogObject;
import dev.parley.engine.catalog.object.Certificate;
import dev.parley.engine.catalog.object.Grant;
import dev.parley.engine.catalog.object.MasterKey;
import dev.parley.engine.catalog.object.Principal;
import dev.parley.engine.catalog.object.RemoteServiceBinding;
import dev.parley.engine.catalog.object.Route;
import dev.parley.engine.catalog.object.Securable;
import dev.parley.engine.catalog.object.Topic;
import dev.parley.engine.mailbox.Mailbox;
import dev.parley.tsql.expression.Table;
import dev.parley.tsql.keys.SelfSignedCertificate;
import dev.parley.tsql.value.Value;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.interfaces.RSAPublicKey;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The views of routes, the endpoint, certificates, users and permissions. None shows a key or a hash. */
record SecurityViews(Catalog catalog) {

    private static final int CERTIFICATE_AUTHENTICATION = 4;

    @Nullable
    Table find(String name) {
        return switch (name) {
            case "sys.routes" -> routes();
            case "sys.remote_service_bindings" -> bindings();
            case "sys.endpoints" -> endpoints().over(all(BrokerEndpoint.class));
            case "sys.tcp_endpoints" ->
                endpoints()
                        .column("port", BrokerEndpoint::port)
                        .fixed("is_dynamic_port", false)
                        .column("ip_address", BrokerEndpoint::ip)
                        .over(all(BrokerEndpoint.class));
            case "sys.service_broker_endpoints" -> brokerEndpoints();
            case "sys.certificates" -> certificates();
            case "sys.symmetric_keys" ->
                new ViewBuilder<MasterKey>()
                        .fixed("name", "##MS_DatabaseMasterKey##")
                        .fixed("symmetric_key_id", 101)
                        .fixed("principal_id", Principal.OWNER_ID)
                        .fixed("key_length", 256)
                        .fixed("algorithm_desc", "AES_256")
                        .over(all(MasterKey.class));
            case "sys.database_principals" -> principals(Principal.Kind.USER);
            case "sys.server_principals", "sys.sql_logins" -> principals(Principal.Kind.LOGIN);
            case "sys.database_permissions" -> permissions(false);
            case "sys.server_permissions" -> permissions(true);
            case "parley.topics" ->
                new ViewBuilder<Topic>()
                        .column("name", row -> Value.exact(row.name()))
                        .column("topic_id", Topic::id)
                        .column("principal_id", catalog.access()::ownerOf)
                        .over(all(Topic.class));
            case "parley.subscriptions" ->
                new ViewBuilder<Mailbox>()
                        .column("name", row -> Value.exact(row.name()))
                        .column("topic_name", row -> Value.exact(row.topic()))
                        .column("is_durable", Mailbox::durable)
                        .column("principal_id", Mailbox::creator)
                        .reading(needs -> catalog.mailboxes().all().stream().filter(row -> row.topic() != null));
            default -> null;
        };
    }

    private <T extends CatalogObject> List<T> all(Class<T> kind) {
        return catalog.definitions().all(kind);
    }

    private <T extends CatalogObject> ViewBuilder<T> owned(String id, Function<T, Name> name) {
        return new ViewBuilder<T>()
                .column("name", row -> name.apply(row).text())
                .column(id, CatalogObject::id)
                .column("principal_id", catalog.access()::ownerOf);
    }

    private Table routes() {
        return owned("route_id", Route::name)
                .column("remote_service_name", row -> Value.exact(row.service()))
                .column("broker_instance", Route::instance)
                .column(
                        "lifetime",
                        row -> row.expiresAt() == Route.NEVER ? null : Instant.ofEpochMilli(row.expiresAt()))
                .column("address", Route::address)
                .fixed("mirror_address", null)
                .over(all(Route.class));
    }

    private Table bindings() {
        return owned("remote_service_binding_id", RemoteServiceBinding::name)
                .column("remote_service_name", row -> Value.exact(row.service()))
                .fixed("service_contract_id", 0)
                .column("remote_principal_id", RemoteServiceBinding::user)
                .column("is_anonymous_on", RemoteServiceBinding::anonymous)
                .over(all(RemoteServiceBinding.class));
    }

    private ViewBuilder<BrokerEndpoint> endpoints() {
        return owned("endpoint_id", BrokerEndpoint::name)
                .fixed("protocol", ViewBuilder.tiny(2))
                .fixed("protocol_desc", "TCP")
                .fixed("type", ViewBuilder.tiny(3))
                .fixed("type_desc", "SERVICE_BROKER")
                .column(
                        "state",
                        row -> ViewBuilder.tiny(
                                switch (row.state()) {
                                    case STARTED -> 0;
                                    case STOPPED -> 1;
                                    case DISABLED -> 2;
                                }))
                .column("state_desc", BrokerEndpoint::state)
                .fixed("is_admin_endpoint", false);
    }

    private Table brokerEndpoints() {
        Predicate<BrokerEndpoint> clear = row -> row.encryption() == BrokerEndpoint.Encryption.DISABLED;
        return endpoints()
                .column("is_message_forwarding_enabled", BrokerEndpoint::forwarding)
                .column("message_forwarding_size", BrokerEndpoint::forwardMegabytes)
                .column("connection_auth", row -> clear.test(row) ? null : ViewBuilder.tiny(CERTIFICATE_AUTHENTICATION))
                .column("connection_auth_desc", row -> clear.test(row) ? null : "CERTIFICATE")
                .column("certificate_id", row -> requireNonNullElse(row.certificate(), 0))
                .column("encryption_algorithm", row -> ViewBuilder.tiny(clear.test(row) ? 0 : 2))
                .column("encryption_algorithm_desc", row -> clear.test(row) ? "NONE" : "AES")
                .over(all(BrokerEndpoint.class));
    }

    private Table certificates() {
        return owned("certificate_id", Certificate::name)
                .column("pvt_key_encryption_type", row -> protection(row, "NA", "PW", "MK"))
                .column(
                        "pvt_key_encryption_type_desc",
                        row -> protection(row, "NO_PRIVATE_KEY", "ENCRYPTED_BY_PASSWORD", "ENCRYPTED_BY_MASTER_KEY"))
                .column("is_active_for_begin_dialog", Certificate::active)
                .column(
                        "issuer_name",
                        row -> SelfSignedCertificate.commonName(row.x509().getIssuerX500Principal()))
                .column(
                        "cert_serial_number",
                        row -> HexFormat.ofDelimiter(" ")
                                .formatHex(row.x509().getSerialNumber().toByteArray()))
                .column("subject", row -> SelfSignedCertificate.subjectOf(row.x509()))
                .column("start_date", row -> row.x509().getNotBefore().toInstant())
                .column("expiry_date", row -> row.x509().getNotAfter().toInstant())
                .column("thumbprint", SecurityViews::thumbprint)
                .column(
                        "key_length",
                        row -> ((RSAPublicKey) row.x509().getPublicKey())
                                .getModulus()
                                .bitLength())
                .over(all(Certificate.class));
    }

    private Table principals(Principal.Kind kind) {
        return new ViewBuilder<Principal>()
                .column("name", row -> row.name().text())
                .column("principal_id", Principal::id)
                .column("type", row -> row.id() == Principal.PUBLIC_ID ? "R" : "S")
                .column("type_desc", row -> row.id() == Principal.PUBLIC_ID ? "DATABASE_ROLE" : "SQL_" + kind)
                // A user has the same sid as its login, which is how scripts join the two.
                .column(
                        "sid",
                        row -> ByteBuffer.allocate(Integer.BYTES)
                                .putInt(requireNonNullElse(row.login(), row.id()))
                                .array())
                .column("is_disabled", Principal::disabled)
                .reading(needs -> all(Principal.class).stream().filter(row -> row.kind() == kind));
    }

    /**
     * As in SQL Server, permissions on the endpoint are in sys.server_permissions, and the rest in
     * sys.database_permissions.
     */
    private Table permissions(boolean server) {
        return new ViewBuilder<Grant>()
                .column("class", row -> ViewBuilder.tiny(classOf(row.on().kind())))
                .column("class_desc", row -> switch (row.on().kind()) {
                    case QUEUE -> "OBJECT_OR_COLUMN";
                    case CONTRACT -> "SERVICE_CONTRACT";
                    case USER -> "DATABASE_PRINCIPAL";
                    default -> row.on().kind();
                })
                .column("major_id", row -> row.on().id())
                .fixed("minor_id", 0)
                .column("grantee_principal_id", Grant::principal)
                .fixed("grantor_principal_id", Principal.OWNER_ID)
                .column("permission_name", row -> row.permission().sql())
                .column("state", row -> row.denied() ? "D" : "G")
                .column("state_desc", row -> row.denied() ? "DENY" : "GRANT")
                .reading(needs -> all(Grant.class).stream()
                        .filter(row -> (row.on().kind() == Securable.Kind.ENDPOINT) == server));
    }

    private static int classOf(Securable.Kind kind) {
        return switch (kind) {
            case DATABASE -> 0;
            case QUEUE -> 1;
            case USER -> 4;
            case XML_SCHEMA_COLLECTION -> 10;
            case MESSAGE_TYPE -> 15;
            case CONTRACT -> 16;
            case SERVICE -> 17;
            case REMOTE_SERVICE_BINDING -> 18;
            case ROUTE -> 19;
            case CERTIFICATE -> 25;
            case ENDPOINT -> 105;
            // SQL Server has no topics, and no class with this number.
            case TOPIC -> 200;
        };
    }

    private static String protection(Certificate certificate, String none, String password, String masterKey) {
        if (!certificate.hasPrivateKey()) {
            return none;
        }
        return certificate.keyNeedsPassword() ? password : masterKey;
    }

    /** SHA-1, as SQL Server and Windows show it. It is only for display, and no decision on trust uses it. */
    private static byte[] thumbprint(Certificate certificate) {
        try {
            return MessageDigest.getInstance("SHA-1").digest(certificate.der());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has SHA-1", e);
        }
    }
}
